"""Erasing a leaked value from a workspace, for good.

The models themselves say where text can be: every text, JSON and binary column of every row that belongs to the
workspace is searched, in whichever app. This is the one write that changes old versions.
"""

import hashlib
from collections import deque
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from django.apps import apps
from django.db import IntegrityError, models, transaction
from django.db.models import Q
from django.db.models.functions import Cast

from audit.events import Action
from audit.record import mask_names, record
from cadau.compacting import compact
from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role, Workspace
from skills.access.files import findings_for
from skills.access.skills import all_skills
from skills.actions.revisions import next_revision, writing
from skills.actions.usage import flush_uses
from skills.models.content import Blob, Manifest, document_of
from skills.models.proposal import Proposal
from skills.models.skill import Skill, SkillVersion
from skills.models.trigger_test import TriggerTest
from skills.models.vector import SkillVector
from skills.pack.leaks import MARKER, Leak
from skills.pack.slugs import name_key, slugify

Model = type[models.Model]
_MANIFEST = "files"


@dataclass(frozen=True)
class Purged:
    """Conversations are not counted: a number would tell an admin what others have written."""

    skills: list[Skill]
    """Those with a version that held the value."""
    versions: int
    files: int
    proposals: int
    compacted: bool
    """False when the database was too busy to drop the old bytes from its own files. Purging again tries again."""


def purge_value(*, actor: Actor, value: str) -> Purged:
    actor.require_write(Role.ADMIN)
    eraser = _Eraser(value)
    flush_uses()
    with writing(actor) as workspace:
        changed = {model: eraser.erase(model, owned) for model, owned in _tables(workspace)}
        eraser.drop_old_files()
        for skill in all_skills(actor).filter(pk__in=changed[Skill]):
            _recheck(actor, workspace, skill)
        # Vectors were made from the text that held the value. The new revisions have them made again.
        SkillVector.objects.filter(pk__in=changed[Skill]).delete()
        if TriggerTest.objects.filter(pk__in=changed[TriggerTest]).update(vector_model="", vector=b""):
            next_revision(actor, workspace)
        held = SkillVersion.objects.filter(pk__in=changed[SkillVersion]).values("id")
        skills = list(all_skills(actor).filter(pk__in=held).only("name").order_by("name"))
        counts = {
            "versions": len(changed[SkillVersion]),
            "files": len(eraser.old_files),
            "proposals": len(changed[Proposal]),
        }
        masked = mask_names(workspace.pk, eraser.leak.anchor, eraser.leak.out_of_text)
        record(actor, Action.VALUE_PURGED, workspace, **counts, names_in_audit=masked)
    return Purged(skills, **counts, compacted=compact())


class _Eraser:
    def __init__(self, value: str) -> None:
        self.leak = Leak(value)
        self.slug = slugify(value)
        self.old_files: set[str] = set()
        self._files: dict[str, dict[str, Any]] = {}

    def erase(self, model: Model, owned: Q) -> list[Any]:
        """Rewrite the rows that hold the value, and return their ids."""
        columns = [field for field in model._meta.concrete_fields if _holds_text(field)]
        if not columns:
            return []
        found = []
        rows = self._candidates(model._base_manager.filter(owned), columns)
        for pk, *values in rows.values_list("pk", *(field.name for field in columns)).iterator(chunk_size=50):
            row = {field: value for field, value in zip(columns, values, strict=True) if value}
            if holding := {field: value for field, value in row.items() if self._without(field, value) != value}:
                found.append((pk, holding))
        for pk, holding in found:
            try:
                with transaction.atomic():
                    self._rewrite(model, pk, holding, MARKER)
            except IntegrityError:
                # Two names that differed only in their purged values.
                self._rewrite(model, pk, holding, f"[{pk}]")
        return [pk for pk, _holding in found]

    def drop_old_files(self) -> None:
        """Unless another workspace has the same file."""
        holders = [model for model in apps.get_models() if any(map(_is_manifest, model._meta.concrete_fields))]
        for sha256 in self.old_files:
            if not any(model._base_manager.filter(files__icontains=sha256).exists() for model in holders):
                Blob.objects.filter(pk=sha256).delete()

    def _candidates(self, rows: Any, columns: list[Any]) -> Any:
        if any(isinstance(field, models.BinaryField) or _is_manifest(field) for field in columns):
            return rows
        texts = {f"{field.name}_text": Cast(field.name, models.TextField()) for field in columns}
        anywhere = Q(*[(f"{name}__icontains", self.leak.anchor) for name in texts], _connector=Q.OR)
        return rows.alias(**texts).filter(anywhere)

    def _rewrite(self, model: Model, pk: Any, holding: dict[Any, Any], marker: str) -> None:
        changes = {field.name: self._without(field, value, marker) for field, value in holding.items()}
        if isinstance(changes.get("data"), bytes) and hasattr(model, "size"):
            changes["size"] = len(changes["data"])
        model._base_manager.filter(pk=pk).update(**changes)

    def _without(self, field: Any, value: Any, marker: str = MARKER) -> Any:
        if _is_manifest(field):
            return self._manifest(value)
        if isinstance(field, models.JSONField):
            return self.leak.out_of_json(value)
        if isinstance(field, models.BinaryField):
            return self.leak.out_of_file(bytes(value))
        if isinstance(field, models.SlugField):
            word = marker.strip("[]")
            value = self.leak.out_of_text(value, word)
            return value.replace(self.slug, word) if len(self.slug) >= len(MARKER) else value
        return self.leak.out_of_text(value, marker)

    def _manifest(self, manifest: Manifest) -> dict[str, Any]:
        return {
            self.leak.out_of_text(path, "purged"): {**entry, **self._file(entry["sha256"])}
            for path, entry in manifest.items()
        }

    def _file(self, sha256: str) -> dict[str, Any]:
        """What changes in the entries of a file. Its clean copy is stored the first time it is met."""
        if sha256 not in self._files:
            old = bytes(Blob.objects.get(pk=sha256).data)
            new = self.leak.out_of_file(old)
            self._files[sha256] = {}
            if new != old:
                blob, _made = Blob.objects.get_or_create({"data": new}, pk=hashlib.sha256(new).hexdigest())
                self._files[sha256] = {"sha256": blob.pk, "size": len(new)}
                self.old_files.add(sha256)
        return self._files[sha256]


def _tables(workspace: Workspace) -> Iterator[tuple[Model, Q]]:
    """Each model whose foreign keys lead to a workspace, and the filter for this one's rows."""
    for model in apps.get_models():
        if not model._meta.proxy and (path := _path_to_workspace(model)):
            yield model, Q((path, workspace))


def _path_to_workspace(model: Model) -> str:
    """The shortest, and among those the one whose keys cannot be null."""
    ahead: deque[tuple[Any, list[str]]] = deque([(model, [])])
    seen = {model}
    while ahead:
        here, path = ahead.popleft()
        if here is Workspace:
            return "__".join(path)
        for key in sorted((key for key in here._meta.concrete_fields if key.is_relation), key=lambda key: key.null):
            if key.related_model not in seen:
                seen.add(key.related_model)
                ahead.append((key.related_model, [*path, key.name]))
    return ""


def _holds_text(field: Any) -> bool:
    kinds = (models.CharField, models.TextField, models.JSONField, models.BinaryField)
    return isinstance(field, kinds) and not field.primary_key and not field.choices


def _is_manifest(field: Any) -> bool:
    return isinstance(field, models.JSONField) and field.name == _MANIFEST


def _recheck(actor: Actor, workspace: Workspace, skill: Skill) -> None:
    """The new revision makes every process index the skill again."""
    stored = [asdict(finding) for finding in findings_for(document_of(skill), skill.files)]
    revision = next_revision(actor, workspace)
    Skill.objects.filter(pk=skill.pk).update(findings=stored, name_key=name_key(skill.name), revision=revision)
