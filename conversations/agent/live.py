"""Replies as they are written.

A round's own thread puts the model's words here, and pages in the same process follow them at once. One scribe thread
a process copies drafts to the database and reads back what other processes did, so any number of waiting writers and
followers hold one database connection between them.
"""

import logging
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from django.db import connection
from django.utils.translation import gettext as _

from cadau.errors import Unavailable
from cadau.llm import Delta
from conversations.actions.steps import Superseded, keep_alive, save_draft
from conversations.agent import limits
from conversations.agent.keyring import Keyring
from conversations.agent.vault import conceal
from conversations.models.round import Round, Status
from skills.pack.secret_context import Said
from skills.pack.thinking import strip_thinking

TICK_SECONDS = 0.5
# The start of a tag, which may turn out to open a model's thinking.
UNFINISHED_TAG = re.compile(r"</?\w{0,20}\Z")

logger = logging.getLogger(__name__)


@dataclass(eq=False)
class Channel:
    """What this process knows of one round."""

    revision: int = -1
    stored_draft: str = ""
    writer: "Writer | None" = None
    users: int = 0
    news: int = 0
    changed: threading.Condition = field(default_factory=threading.Condition)

    @property
    def draft(self) -> str:
        writer = self.writer
        return writer.draft if writer else self.stored_draft

    def announce(self) -> None:
        with self.changed:
            self.news += 1
            self.changed.notify_all()

    def wait(self, seen: int, seconds: float) -> None:
        with self.changed:
            self.changed.wait_for(lambda: self.news != seen, seconds)


class Writer:
    def __init__(self, round: Round, channel: Channel) -> None:
        self.round, self.channel = round, channel
        self.keyring = Keyring()
        self.superseded = False
        self._lock = threading.Lock()
        self._pieces: list[str] = []
        self._shown, self._saved = ("", ""), ""

    def add(self, delta: Delta) -> None:
        if self.superseded:
            raise Superseded
        if delta.text:
            self._pieces.append(delta.text)
            self.channel.announce()

    @property
    def draft(self) -> str:
        """The text so far, as it may be shown and stored."""
        written, shown = "".join(self._pieces), self._shown
        if written != shown[0]:
            (text,), _found = conceal([Said(strip_thinking(written))], self.keyring)
            shown = self._shown = written, UNFINISHED_TAG.sub("", text).strip()
        return shown[1]

    def save(self) -> None:
        with self._lock:
            if (draft := self.draft) != self._saved:
                save_draft(round=self.round, draft=draft)
                self._saved = draft

    @contextmanager
    def storing(self) -> Iterator[None]:
        """While the draft becomes a message, so that the scribe does not write it back."""
        with self._lock:
            yield
            self._pieces, self._saved = [], ""


_channels: dict[int, Channel] = {}
_lock = threading.Lock()
_scribe: threading.Thread | None = None


@contextmanager
def following(round_id: int) -> Iterator[Channel]:
    global _scribe
    with _lock:
        channel = _channels.setdefault(round_id, Channel())
        channel.users += 1
        # Inside a transaction, the scribe's own connection could not see the round.
        if _scribe is None and not connection.in_atomic_block:
            _scribe = threading.Thread(target=_keep_in_step, name="scribe", daemon=True)
            _scribe.start()
    try:
        yield channel
    finally:
        with _lock:
            channel.users -= 1
            if not channel.users:
                del _channels[round_id]


@contextmanager
def writing(round: Round) -> Iterator[Writer]:
    with following(round.pk) as channel:
        if channel.writer:
            channel.writer.superseded = True
        writer = channel.writer = Writer(round, channel)
        try:
            yield writer
        finally:
            if channel.writer is writer:
                channel.writer = None


def require_room() -> None:
    if len(_channels) >= limits.RUNNING_ROUNDS:
        raise Unavailable(_("Too many replies are being written right now. Try again in a moment."))


def written_here() -> list[int]:
    return [round_id for round_id, channel in list(_channels.items()) if channel.writer]


def draft_of(round: Round) -> str:
    writer = _writer_of(round.pk)
    return writer.draft if writer else round.draft


def save_now(round: Round) -> None:
    if writer := _writer_of(round.pk):
        writer.save()


def look(*round_ids: int) -> None:
    """Read the rounds' rows, and wake whoever follows one that changed."""
    channels = {round_id: channel for round_id in round_ids if (channel := _channels.get(round_id))}
    writers = {round_id: channel.writer for round_id, channel in channels.items()}
    rows = Round.objects.only("revision", "attempt", "status", "draft").in_bulk(channels)
    for round_id, channel in channels.items():
        row, writer = rows.get(round_id), writers[round_id]
        if writer and not (row and row.status == Status.RUNNING and row.attempt == writer.round.attempt):
            writer.superseded = True
            if channel.writer is writer:
                channel.writer = None
        revision, draft = (row.revision, row.draft) if row else (channel.revision + 1, "")
        if revision >= channel.revision and (revision, draft) != (channel.revision, channel.stored_draft):
            channel.revision, channel.stored_draft = revision, draft
            channel.announce()


def _writer_of(round_id: int) -> Writer | None:
    channel = _channels.get(round_id)
    return channel.writer if channel else None


def _keep_in_step() -> None:
    global _scribe
    cost = 0.0
    while True:
        # With many replies it saves less often, and stays within a twentieth of a core.
        time.sleep(min(max(TICK_SECONDS, cost * 20), 3))
        began = time.thread_time()
        with _lock:
            round_ids = list(_channels)
            if not round_ids:
                _scribe = None
                break
        try:
            writers = list(filter(None, map(_writer_of, round_ids)))
            keep_alive([writer.round.pk for writer in writers])
            for writer in writers:
                writer.save()
            look(*round_ids)
        except Exception:
            logger.exception("Could not save the replies that are being written")
            connection.close()
        cost = time.thread_time() - began
    connection.close()
