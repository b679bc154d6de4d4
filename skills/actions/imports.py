"""Importing skills. Each is its own write, so one that is refused does not stop the others."""

import hashlib
import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import PurePath
from typing import Any, TypeVar

from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from cadau.errors import Conflict, Held, Invalid, TooLarge
from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role
from skills.access.skills import load_files, skills_named
from skills.actions.drafts import Origin, check
from skills.actions.skills import create_skill, update_skill
from skills.models.content import document_of
from skills.models.skill import Skill
from skills.pack.document import parse
from skills.pack.export import render
from skills.pack.findings import Finding
from skills.pack.packs import Found, Pack, listed
from skills.pack.scrub import scrub
from skills.pack.slugs import name_key, numbered
from skills.pack.uploads import Upload

Saved = TypeVar("Saved")
UNREADABLE = (Invalid, TooLarge, Conflict)


class Outcome(models.TextChoices):
    CREATED = "created", gettext_lazy("New")
    UPDATED = "updated", gettext_lazy("Next version")
    UNCHANGED = "unchanged", gettext_lazy("Unchanged")
    HELD = "held", gettext_lazy("Waits for review")
    REFUSED = "refused", gettext_lazy("Refused")


@dataclass(frozen=True)
class Imported:
    """What became of one skill, or in a preview what would."""

    path: str
    outcome: Outcome
    name: str = ""
    description: str = ""
    file_count: int = 0
    skill: Skill | None = None
    findings: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    detail: str = ""
    """Why it was refused."""
    proposal_id: int | None = None

    @property
    def warnings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.level != "info"]

    @property
    def explanation(self) -> str:
        return self.detail if self.path in self.detail else f"{self.path}: {self.detail}"


@dataclass
class Report:
    results: list[Imported] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def having(self, *outcomes: Outcome) -> list[Imported]:
        return [result for result in self.results if result.outcome in outcomes]


def import_uploads(
    *,
    actor: Actor,
    uploads: Iterable[tuple[str, Callable[[], Upload]]],
    preview: bool = False,
    progress: Callable[[list[Any]], Iterable[Any]] = iter,
) -> Report:
    """Each upload is a name and a function that opens it. A known name becomes that skill's next version."""
    actor.require_write(Role.EDITOR)
    report, skills = Report(), []
    for name, open_upload in uploads:
        try:
            upload = open_upload()
        except UNREADABLE as refusal:
            report.results.append(Imported(name, Outcome.REFUSED, detail=str(refusal)))
        else:
            report.notes += upload.notes
            origin = Origin(_("Imported from %(name)s") % {"name": PurePath(upload.name).name or upload.name})
            skills += [(found, origin) for found in upload.skills]
    names: dict[str, str] = {}
    for found, origin in progress(skills):
        try:
            if pack := _named_apart(found.load(), names):
                report.results.append(without_secrets(pack, partial(_import, actor, found, origin, preview)))
            else:
                report.notes.append(
                    _("Left out %(path)s, a copy of another skill in this import.") % {"path": found.path}
                )
        except UNREADABLE as refusal:
            report.results.append(Imported(found.path, Outcome.REFUSED, detail=str(refusal)))
    return report


def without_secrets(pack: Pack, save: Callable[[Pack], Saved]) -> Saved:
    """Saving looks for secrets anyway and few packs hold any, so only a pack that it refuses is scrubbed."""
    try:
        return save(pack)
    except Invalid:
        if (scrubbed := scrub(pack)) is pack:
            raise
        return save(scrubbed)


def _named_apart(pack: Pack, names: dict[str, str]) -> Pack | None:
    """Two skills of one import may share a name, and neither may replace the other. None for a plain copy."""
    digest = hashlib.sha256(json.dumps(vars(pack.document), sort_keys=True).encode())
    for path, file in pack.files.items():
        digest.update(path.encode() + hashlib.sha256(file.data).digest())
    name, number = pack.document.name, 1
    while name_key(name) in names:
        if names[name_key(name)] == digest.hexdigest():
            return None
        number += 1
        name = numbered(pack.document.name, number)
    names[name_key(name)] = digest.hexdigest()
    if number == 1:
        return pack
    note = _("Another skill in this import has the same name, so this one is called “%(name)s”.") % {"name": name}
    return replace(pack, document=replace(pack.document, name=name), notes=[*pack.notes, note])


def _import(actor: Actor, found: Found, origin: Origin, preview: bool, pack: Pack) -> Imported:
    skill = skills_named(actor, pack.document.name).first()
    pack = _with_what_it_cannot_carry(pack, found, skill) if skill else pack
    document, files = pack.document, pack.files
    result = partial(
        Imported,
        found.path,
        name=document.name,
        description=document.description,
        file_count=len(files),
        notes=pack.notes,
    )
    if preview or (skill and skill.is_read_only):
        draft = check(document, files, origin)
        if skill and draft.matches(skill):
            return result(Outcome.UNCHANGED, skill=skill, findings=draft.findings)
        if skill and skill.is_read_only:
            message = _("“%(name)s” is the name of a built-in or folder skill. Give this one another name.")
            raise Conflict(message % {"name": skill.name})
        return result(Outcome.UPDATED if skill else Outcome.CREATED, skill=skill, findings=draft.findings)
    try:
        if skill is None:
            saved = create_skill(actor=actor, document=document, files=files, slug=pack.slug, origin=origin)
        else:
            saved = update_skill(
                actor=actor, skill=skill, changes=document, files=files, replace_files=True, origin=origin
            )
    except Held as held:
        return result(Outcome.HELD, proposal_id=held.proposal_id)
    outcome = (
        Outcome.CREATED if skill is None else Outcome.UNCHANGED if saved.version == skill.version else Outcome.UPDATED
    )
    return result(outcome, skill=saved, findings=saved.read_findings())


def _with_what_it_cannot_carry(pack: Pack, found: Found, skill: Skill) -> Pack:
    """A SKILL.md alone has no files, and a browser's folder no run bits. The skill keeps those that it has."""
    current = document_of(skill)
    # An export tidies line ends and empty lists, and importing it must not count that as a change.
    with suppress(*UNREADABLE):
        if pack.document != current and pack.document == parse(render(current, skill.slug)):
            pack = replace(pack, document=current)
    if found.alone and skill.files:
        return replace(pack, files=load_files(skill.files), notes=[*pack.notes, _("The skill keeps its files.")])
    files = dict(pack.files)
    for path in files.keys() & skill.files.keys():
        if found.entries[path].executable is None:
            files[path] = files[path]._replace(executable=skill.files[path]["executable"])
    if dropped := [path for path in skill.files if path not in files]:
        note = _("These files are no longer in the skill: %(paths)s") % {"paths": listed(dropped)}
        return replace(pack, files=files, notes=[*pack.notes, note])
    return replace(pack, files=files)
