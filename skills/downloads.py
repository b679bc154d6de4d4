"""Responses that carry a file or a zip, for pages and the API alike."""

import tempfile
from collections.abc import Callable, Iterable
from pathlib import PurePosixPath
from typing import IO

from django.http import FileResponse, HttpResponse
from django.utils.http import content_disposition_header

from cadau.workspaces.access import Actor
from skills.access.exports import write_skills, write_version
from skills.models.skill import Skill
from skills.pack.limits import MIB

IMAGE_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".svg": "image/svg+xml",
}


def image_type(path: str) -> str | None:
    return IMAGE_TYPES.get(PurePosixPath(path).suffix.lower())


def file_response(path: str, data: bytes, media_type: str | None = None, *, inline: bool = False) -> HttpResponse:
    """A download, and sandboxed, so that HTML or SVG never runs as this site. With its type, an <img> can show it."""
    headers = {
        "Content-Disposition": content_disposition_header(not inline, PurePosixPath(path).name) or "",
        "Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'",
        "X-Content-Type-Options": "nosniff",
        "Cross-Origin-Resource-Policy": "same-origin",
    }
    return HttpResponse(data, content_type=media_type or "application/octet-stream", headers=headers)


def version_zip(skill: Skill, number: int | None = None) -> FileResponse:
    name = f"{skill.slug}-v{number}" if number not in (None, skill.version) else skill.slug
    return _zip_response(name, lambda target: write_version(target, skill, number))


def skills_zip(actor: Actor, skills: Iterable[Skill]) -> FileResponse:
    return _zip_response(f"{actor.workspace.slug}-skills", lambda target: write_skills(target, actor, skills))


def _zip_response(name: str, write: Callable[[IO[bytes]], None]) -> FileResponse:
    target = tempfile.SpooledTemporaryFile(8 * MIB)  # noqa: SIM115 (the response closes it)
    write(target)
    target.seek(0)
    response = FileResponse(target, as_attachment=True, filename=f"{name}.zip", content_type="application/zip")
    response.block_size = MIB // 4
    return response
