"""Import, with its preview, and export."""

import json
from collections import Counter
from collections.abc import Callable
from functools import partial

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import path
from django.utils.translation import gettext as _

from cadau.errors import Invalid
from cadau.query import whole_number
from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role
from cadau.workspaces.page import page
from skills.access.exports import own_skills
from skills.access.skills import get_skill
from skills.actions.imports import Outcome, import_uploads
from skills.downloads import skills_zip, version_zip
from skills.pack import limits
from skills.pack.uploads import Upload, read_file, read_joined

# What needs a look comes first.
ORDER = (Outcome.REFUSED, Outcome.UPDATED, Outcome.HELD, Outcome.CREATED, Outcome.UNCHANGED)


@page(Role.EDITOR, "GET POST")
def import_page(request: HttpRequest, actor: Actor) -> HttpResponse:
    """The browser keeps the files and sends them twice, so a preview stores nothing on the server."""
    if request.method != "POST":
        return render(request, "packs/import.html", {"most_bytes": limits.MAX_ARCHIVE_BYTES})
    preview = "preview" in request.POST
    report = import_uploads(actor=actor, uploads=_uploads(request), preview=preview)
    counts = Counter(result.outcome for result in report.results)
    context = {
        "preview": preview,
        "results": sorted(report.results, key=lambda result: ORDER.index(result.outcome)),
        "notes": report.notes,
        "counts": [(outcome, counts[outcome]) for outcome in ORDER if counts[outcome]],
        "changes": counts[Outcome.CREATED] + counts[Outcome.UPDATED],
    }
    return render(request, "packs/_report.html", context)


def _uploads(request: HttpRequest) -> list[tuple[str, Callable[[], Upload]]]:
    uploads: list[tuple[str, Callable[[], Upload]]] = [
        (str(file.name), partial(read_file, str(file.name), file)) for file in request.FILES.getlist("file")
    ]
    for folder in request.FILES.getlist("folder")[:1]:
        uploads.append((str(folder.name), partial(_read_folder, folder, request.POST.get("listing", ""))))
    if not uploads:
        raise Invalid(_("Choose a file or a folder first."))
    return uploads


def _read_folder(folder: UploadedFile, listing: str) -> Upload:
    try:
        files = [(str(path), abs(int(size))) for path, size in json.loads(listing)]
    except (ValueError, TypeError, OverflowError, RecursionError):
        raise Invalid(_("The request is malformed.")) from None
    return read_joined(str(folder.name), folder, files)


@page()
def export_workspace(request: HttpRequest, actor: Actor) -> HttpResponseBase:
    return skills_zip(actor, own_skills(actor).iterator(100))


@page()
def export_skill(request: HttpRequest, actor: Actor, skill_id: int) -> HttpResponseBase:
    skill = get_skill(actor, skill_id)
    return version_zip(skill, whole_number(request.GET, "version", default=skill.version))


urlpatterns = [
    path("skills/import", import_page, name="import_skills"),
    path("skills/export", export_workspace, name="export_workspace"),
    path("skills/<int:skill_id>/export", export_skill, name="export_skill"),
]
