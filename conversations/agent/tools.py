"""What a round may do, and doing it. Permissions are read afresh for each call, so a revocation holds at once."""

import json
import mimetypes
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _

from cadau.database import release_connection
from cadau.errors import Forbidden, NotFound
from cadau.workspaces.access import Actor
from conversations.access.conversations import files_in
from conversations.access.permissions import allowed_hosts, declared, is_approved, recalled_skills
from conversations.actions.steps import note_request, note_script_run
from conversations.agent import addresses, limits, sandbox, tool_schemas, web
from conversations.agent.calls import Arguments, as_text
from conversations.agent.files import File
from conversations.agent.vault import keyring_for
from conversations.models.agent import Tool, default_tools
from conversations.models.conversation import Attachment, Message
from conversations.models.permissions import scripts_in
from conversations.models.round import Round
from skills.access.files import get_file
from skills.access.skills import load_files
from skills.models.skill import Skill
from skills.pack.paths import SKILL_FILE

# What a model needs to page through, wait for or find a result. Others, such as cookies, are not shown to it.
SHOWN_HEADERS = ("location", "link", "retry-after", "etag")


@dataclass(frozen=True)
class Result:
    text: str
    files: tuple[File, ...] = ()
    failed: bool = False
    host: str = ""  # the host that wrote the text


@dataclass(frozen=True)
class Plan:
    """A call that passed every check that can be made beforehand."""

    run: Callable[[], Result]
    needs_confirmation: bool = False


class Toolbox:
    def __init__(self, actor: Actor, round: Round) -> None:
        self.actor, self.round = actor, round
        self.skills = recalled_skills(actor, round)
        agent = round.conversation.agent
        self.names = set(agent.tools if agent else default_tools())
        self.names.update(name for skill in self.skills for name in declared(skill, "tools"))

    def schemas(self) -> list[dict[str, Any]]:
        """Only tools that have something to work on, so plain chat also works on a model that knows no tools."""
        unread = [
            skill for skill in self.skills if skill.files or skill.body_markdown.strip() not in self.round.material
        ]
        scripts = {skill.slug: scripts_in(skill.files) for skill in self.skills if scripts_in(skill.files)}
        schemas = []
        if Tool.READ in self.names and unread:
            schemas.append(tool_schemas.read_skill_file({s.slug: [SKILL_FILE, *sorted(s.files)] for s in unread}))
        if Tool.HTTP in self.names:
            usable = [key for key in keyring_for(self.actor, self.round).keys.values() if key.granted and key.hosts]
            schemas.append(tool_schemas.http_request([row.host for row in allowed_hosts(self.actor)], usable))
        if Tool.SCRIPT in self.names and scripts:
            schemas.append(tool_schemas.run_skill_script(scripts))
        return schemas

    def plan(self, step: Message, name: str, arguments: str) -> Plan:
        planners = {Tool.READ.value: self._read, Tool.HTTP.value: self._request, Tool.SCRIPT.value: self._script}
        if name not in planners:
            raise NotFound(_("There is no tool called %(name)s.") % {"name": name})
        if name not in self.names:
            raise Forbidden(_("This agent was not given %(name)s, and no recalled skill declares it.") % {"name": name})
        return planners[name](step, Arguments(arguments))

    def _skill_and_path(self, arguments: Arguments) -> tuple[Skill, str]:
        wanted = arguments.take("skill", "")
        skill = next((skill for skill in self.skills if wanted in (skill.slug, skill.name)), None)
        if skill is None:
            raise NotFound(
                _("“%(name)s” is not one of the skills recalled this round: %(slugs)s")
                % {"name": wanted, "slugs": ", ".join(skill.slug for skill in self.skills) or "-"}
            )
        return skill, str(PurePosixPath(arguments.take("path", SKILL_FILE).removeprefix("/skill/")))

    def _read(self, step: Message, arguments: Arguments) -> Plan:
        skill, path = self._skill_and_path(arguments)
        offset = max(arguments.take("offset", 0), 0)
        if path == SKILL_FILE:
            text = skill.body_markdown
        elif path in skill.files:
            file = File(path, get_file(skill, path).data)
            if file.kind != Attachment.Kind.TEXT:
                return Plan(lambda: Result(f"{path} is not text.", (file,)))
            text = file.text
        elif not (text := "\n".join(name for name in skill.files if PurePosixPath(name).is_relative_to(path))):
            raise NotFound(_("The skill has no file %(path)s.") % {"path": path})
        # Masked before it is cut, so that no value is split across two pages.
        text = keyring_for(self.actor, self.round).mask(text)
        end = offset + limits.RESULT_CHARACTERS - 200
        more = f"\n[{len(text) - end} more characters. Read on with offset={end}.]" if end < len(text) else ""
        return Plan(lambda: Result(text[offset:end] + more))

    def _request(self, step: Message, arguments: Arguments) -> Plan:
        request = arguments.request({field: self._upload(name) for field, name in arguments.texts("files").items()})
        hosts = list(allowed_hosts(self.actor))

        def on_send(hop: web.Request) -> None:
            note_request(actor=self.actor, round=self.round, step=step, request=hop)
            release_connection()

        networks = addresses.parse_networks(os.environ.get("CADAU_PRIVATE_NETWORKS", ""))
        keyring = keyring_for(self.actor, self.round)
        rules = web.Rules(tuple(row.host for row in hosts), networks, keyring, on_send=on_send)
        web.check(request, rules)
        # Where a host and a wildcard both match, the more exact one decides.
        matching = [row for row in hosts if addresses.matches(request.origin, [row.host])]
        deciding = max(matching, key=lambda row: (not row.host.startswith("*"), len(row.host)))
        return Plan(lambda: _response(web.send(request, rules)), request.changes_something and deciding.confirm_changes)

    def _upload(self, name: str) -> tuple[str, bytes, str]:
        file = files_in(self.round.conversation).get(name.removeprefix("/input/"))
        if file is None:
            raise NotFound(_("This conversation has no file called %(name)s.") % {"name": name})
        return file.name, bytes(file.data), file.media_type

    def _script(self, step: Message, arguments: Arguments) -> Plan:
        skill, path = self._skill_and_path(arguments)
        if path not in scripts_in(skill.files):
            raise NotFound(_("The skill has no script %(path)s.") % {"path": path})
        if not is_approved(self.actor, skill):
            raise Forbidden(
                _("The present files of “%(name)s” are not approved. An admin can approve them on the skill's page.")
                % {"name": skill.name}
            )
        given: list[Any] = arguments.take("arguments", [])
        stdin = arguments.take("input", "")

        def run() -> Result:
            pack = {name: file.data for name, file in load_files(skill.files).items()}
            inputs = {name: bytes(file.data) for name, file in self._inputs().items()}
            release_connection()
            words = [as_text(word) for word in given]
            outcome = sandbox.run(path, words, pack=pack, inputs=inputs, stdin=stdin, hidden=[settings.CADAU_DATA_DIR])
            note_script_run(actor=self.actor, skill=skill, path=path, exit_code=outcome.exit_code)
            first = f"Error: {outcome.stopped}" if outcome.stopped else f"Exit code {outcome.exit_code}"
            files = tuple(File(name, data) for name, data in outcome.files.items())
            return Result(f"{first}\n\n{File('', outcome.output).text}", files, failed=bool(outcome.exit_code))

        return Plan(run)

    def _inputs(self) -> dict[str, Attachment]:
        """The latest files, up to what one message may carry."""
        room, inputs = limits.ATTACHMENTS * limits.ATTACHMENT_BYTES, {}
        for name, file in reversed(files_in(self.round.conversation).items()):
            if (room := room - file.size) >= 0:
                inputs[name] = file
        return inputs


def _response(response: Any) -> Result:
    lines = [f"HTTP {response.status_code} {response.reason_phrase}".strip()]
    lines += [f"{name}: {response.headers[name]}" for name in SHOWN_HEADERS if name in response.headers]
    suffix = mimetypes.guess_extension(response.headers.get("content-type", "").partition(";")[0].strip()) or ""
    file = File(f"response{suffix}", response.content)
    text = response.text if response.charset_encoding and file.kind == Attachment.Kind.TEXT else file.text
    if "\\u" in text:
        # Escapes would hide Chinese from the reader, and a secret's label from masking.
        with suppress(ValueError, RecursionError):
            text = json.dumps(json.loads(text), ensure_ascii=False)
    keep = file.kind != Attachment.Kind.TEXT or len(text) > limits.RESULT_CHARACTERS
    host = str(addresses.origin_of(response.request.url))
    return Result("\n".join([*lines, "", text]), (file,) if keep else (), response.status_code >= 400, host)
