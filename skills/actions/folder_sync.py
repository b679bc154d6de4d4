"""Turning changes in an attached folder into versions. Several workers may do so at once."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from cadau.errors import Conflict, Invalid, NotFound
from cadau.workspaces.access import Actor
from skills.access.skills import all_skills
from skills.actions.drafts import Origin
from skills.actions.imports import UNREADABLE, without_secrets
from skills.actions.revisions import writing
from skills.actions.skills import create_skill, update_skill
from skills.actions.state import archive_skill, restore_skill
from skills.models.content import Source
from skills.models.folder import Folder, FolderSkill, Followed
from skills.models.skill import Skill
from skills.pack.disk import folder_entries, name_of, unreadable
from skills.pack.packs import Pack, find_skills
from skills.pack.paths import is_litter, is_skill_file


def sync_folder(*, actor: Actor, folder: Folder) -> None:
    """A folder that cannot be read, as when its disk is not mounted, changes none of its skills."""
    on_disk: dict[str, Path] = {}

    def look() -> list[str]:
        on_disk.update(skill_folders(folder))
        return []

    before = folder.faults
    _attempt(folder, look)
    if folder.faults != before:
        Folder.objects.filter(pk=folder.pk).update(faults=folder.faults)
    if folder.faults:
        return
    rows = folder.members.select_related("skill").only("folder", "name", "signature", "faults", "skill__version")
    members = {member.name: member for member in rows}
    # Removals come first, so that a renamed folder finds its skill free.
    for name in members.keys() - on_disk.keys():
        drop(actor, members[name])
    with suppress(NotFound):  # It was detached meanwhile.
        for name, path in on_disk.items():
            _sync_skill(actor, folder, path, members.get(name) or FolderSkill(folder=folder, name=name))


def skill_folders(folder: Folder) -> dict[str, Path]:
    try:
        items = sorted(os.scandir(folder.skills_path), key=lambda item: item.name)
    except OSError as error:
        raise unreadable(folder.skills_path, error) from error
    shown = (item for item in items if not item.name.startswith(".") and not is_litter(item.name))
    return {name_of(item.name): Path(item) for item in shown if os.path.isdir(item)}  # noqa: PTH112 (Path's raises)


def drop(actor: Actor, member: FolderSkill) -> None:
    with writing(actor):
        if FolderSkill.objects.filter(pk=member.pk).delete()[0] and member.skill:
            archive_skill(actor=actor, skill=member.skill)


def _sync_skill(actor: Actor, folder: Folder, path: Path, member: FolderSkill) -> None:
    listing = _listing(path, folder)
    if member.signature == _signature(listing, member.skill):
        return
    before = member.signature, member.faults
    # A name that is taken may come free with no change on disk, so that is tried again.
    retry = isinstance(_attempt(member, partial(_read, actor, folder, path, member)), Conflict)
    member.signature = "" if retry else _signature(listing, member.skill)
    if member.pk is None or (member.signature, member.faults) != before:
        with writing(actor):
            _store(folder, member, signature=member.signature, faults=member.faults, notes=member.notes)


def _attempt(row: Followed, work: Callable[[], list[str]]) -> Exception | None:
    """Do the work, and note what it says on the row. If it says anything, it runs again for each other language."""
    row.faults, row.notes, failure = {}, {}, None
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            try:
                if not (notes := work()):
                    break
                row.notes[language] = notes
            except UNREADABLE as refusal:
                row.faults[language], failure = [str(refusal)], refusal
    return failure


def _read(actor: Actor, folder: Folder, path: Path, member: FolderSkill) -> list[str]:
    entries = folder_entries(path, Path(folder.path))
    if not any(is_skill_file(entry.path) and "/" not in entry.path for entry in entries):
        raise Invalid(_("There is no SKILL.md in %(name)s.") % {"name": member.name})
    (found,), _notes = find_skills(entries, member.name)
    return without_secrets(found.load(), partial(_publish, actor, folder, member))


def _publish(actor: Actor, folder: Folder, member: FolderSkill, pack: Pack) -> list[str]:
    origin = Origin(_("Read from the folder %(name)s") % {"name": member.name})
    document, files = pack.document, pack.files
    skills = all_skills(actor).filter(source=Source.FOLDER)
    skill = skills.filter(on_disk__folder=folder, on_disk__name=member.name).first()
    if skill is None:
        with writing(actor):
            # A skill that an earlier folder left behind carries on, with its history.
            skill = skills.filter(name=document.name, on_disk=None).order_by("-pk").first()
            if skill:
                skill = restore_skill(actor=actor, skill=skill)
            else:
                skill = create_skill(
                    actor=actor, document=document, files=files, source=Source.FOLDER, slug=pack.slug, origin=origin
                )
            _store(folder, member, skill=skill)
        member.skill = skill
    member.skill = update_skill(
        actor=actor, skill=skill, changes=document, files=files, replace_files=True, origin=origin
    )
    return pack.notes


def _store(folder: Folder, member: FolderSkill, **fields: object) -> None:
    """Call it with the workspace locked."""
    if not Folder.objects.filter(pk=folder.pk).exists():
        raise NotFound(_("That folder is not attached."))
    FolderSkill.objects.update_or_create(folder=folder, name=member.name, defaults=fields)


def _listing(path: Path, folder: Folder) -> object:
    try:
        entries = folder_entries(path, Path(folder.path))
    except UNREADABLE as refusal:
        return str(refusal)
    return [(entry.path, entry.size, entry.changed_at, entry.executable) for entry in entries]


def _signature(listing: object, skill: Skill | None) -> str:
    """With the version in it, a slower worker's stale write is noticed and put right on the next pass."""
    return hashlib.sha256(ascii([listing, skill and skill.version]).encode()).hexdigest()
