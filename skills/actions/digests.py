"""Keeping the stored digests level with the skills."""

import hashlib
import sys
from functools import cache
from pathlib import Path

import yaml
from django.db.models import F, QuerySet

from skills.access.published import published_files
from skills.models.digests import Digests
from skills.models.skill import Skill
from skills.pack import export, portable

BATCH = 200
_MEASURES = ["revision", "exporter", "archive_sha256", "file_count", "total_size"]


@cache
def exporter() -> str:
    """Changes with the code that makes a skill's bytes, so that an upgrade cannot leave a wrong digest behind."""
    code = b"".join(Path(str(module.__file__)).read_bytes() for module in (export, portable))
    return hashlib.sha256(code + f"{yaml.__version__} {sys.version_info[:2]}".encode()).hexdigest()[:16]


def refresh_digests(skills: QuerySet[Skill]) -> None:
    """Digests are derived, so anyone may refresh them, and a slower writer's stale row is only refreshed again."""
    fresh = {"digests__revision": F("revision"), "digests__exporter": exporter()}
    stale = list(skills.exclude(**fresh).order_by("pk").values_list("pk", flat=True))
    for start in range(0, len(stale), BATCH):
        batch = Skill.objects.filter(pk__in=stale[start : start + BATCH]).exclude(**fresh).order_by("pk")
        Digests.objects.bulk_create(
            [_measure(skill) for skill in batch.defer("evidence", "findings")],
            update_conflicts=True,
            unique_fields=["skill"],
            update_fields=_MEASURES,
        )


def _measure(skill: Skill) -> Digests:
    files = published_files(skill)
    return Digests(
        skill_id=skill.pk,
        revision=skill.revision,
        exporter=exporter(),
        archive_sha256=hashlib.sha256(export.zip_files(files)).hexdigest(),
        file_count=len(files),
        total_size=sum(len(file.data) for file in files.values()),
    )
