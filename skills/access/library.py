"""Each process's index of a workspace's skills, brought up to date whenever it is asked for.

skills.recall needs numpy, so it is imported on first use rather than when the server starts.
"""

import threading
from collections import OrderedDict
from datetime import datetime
from typing import TYPE_CHECKING, Any

from django.db import connection, transaction

from cadau.workspaces.access import Actor
from cadau.workspaces.endpoints import embedding_endpoint
from cadau.workspaces.models.workspace import RecallMode, Workspace
from skills.models.content import Source
from skills.models.skill import Skill
from skills.models.vector import SkillVector, VectorCentre
from skills.recall.cards import Card

if TYPE_CHECKING:
    from skills.recall.ranker import Scope

# Beyond this many skills in memory, the workspaces that were used longest ago are dropped.
MOST_SKILLS_HELD = 30_000
_CARD = ("pk", "slug", "name", "description", "function_type", "source", "paused")

_libraries: OrderedDict[tuple[int, datetime], "Library"] = OrderedDict()
_lock = threading.Lock()


class Library:
    def __init__(self, workspace_id: int) -> None:
        from skills.recall.index import Index

        self.workspace_id = workspace_id
        self.index = Index()
        self.revision = -1
        self.model = ""
        self.centre = b""
        self.memo: dict[Any, Any] = {}
        """For results that hold until the next change."""
        self.overlaps: tuple[int, list[tuple[int, int, float]]] = 0, []
        """With a hash of the names and trigger notes that they were found in, which most changes leave alone."""
        self.uncommitted = False

    def catch_up(self, revision: int, model: str) -> None:
        """Writes commit in the order of their revisions, so the rows above the last one seen are all that is new."""
        with self.index.lock:
            if revision <= self.revision and model == self.model:
                return
            self._read_skills()
            if model != self.model:
                self.index.forget_vectors()
            self.centre = self._read_vectors(model, self.revision if model == self.model else -1) if model else b""
            self.revision, self.model, self.memo = max(revision, self.revision), model, {}
            # What a transaction has read may yet be rolled back.
            self.uncommitted = True
            transaction.on_commit(lambda: setattr(self, "uncommitted", False))

    def _read_skills(self) -> None:
        changed = Skill.objects.filter(workspace_id=self.workspace_id, revision__gt=self.revision)
        if self.revision < 0:
            changed = changed.filter(archived_at=None)
        for *fields, archived, body in (
            changed.order_by("revision").values_list(*_CARD, "archived_at", "body_markdown").iterator(100)
        ):
            card = Card(*fields)
            if archived:
                self.index.remove(card.id)
            else:
                self.index.put(card, indexed_body(card.source, body))

    def _read_vectors(self, model: str, above: int) -> bytes:
        stored = SkillVector.objects.filter(workspace_id=self.workspace_id, model=model, revision__gt=above)
        for skill_id, digest, data in stored.values_list("pk", "digest", "data").iterator(100):
            if self.index.digests.get(skill_id) == digest:
                self.index.put_vector(skill_id, bytes(data))
        return bytes(VectorCentre.objects.filter(model=model).values_list("data", flat=True).first() or b"")

    @property
    def is_spoilt(self) -> bool:
        with self.index.lock:
            return self.index.is_wasteful or (self.uncommitted and not connection.in_atomic_block)


def library_of(actor: Actor) -> Library:
    workspace, endpoint = actor.workspace, embedding_endpoint()
    library = _held(workspace)
    if library.is_spoilt:
        library = _held(workspace, instead_of=library)
    library.catch_up(workspace.revision, endpoint.model if endpoint else "")
    return library


def indexed_body(source: str, body: str) -> str:
    """A built-in skill is recalled by its name and trigger notes alone."""
    return "" if source == Source.BUILTIN else body


def scope_of(actor: Actor, **more: Any) -> "Scope":
    from skills.recall.ranker import Scope

    return Scope(phrase_mode=actor.workspace.recall_mode == RecallMode.PHRASE, **more)


def _held(workspace: Workspace, instead_of: Library | None = None) -> Library:
    # A deleted workspace's id can be given out again.
    key = workspace.pk, workspace.created_at
    with _lock:
        if _libraries.get(key) is instead_of:
            while sum(len(held.index.cards) + 100 for held in _libraries.values()) > MOST_SKILLS_HELD:
                _libraries.popitem(last=False)
            _libraries.pop(key, None)
        if key not in _libraries:
            _libraries[key] = Library(workspace.pk)
        _libraries.move_to_end(key)
        return _libraries[key]
