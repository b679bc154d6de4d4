"""A skill's Files tab."""

import posixpath
import re
from itertools import groupby
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from cadau.errors import Invalid, Stale
from cadau.forms import TextField, refusals_on
from cadau.query import whole_number
from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role
from cadau.workspaces.page import go, page
from skills.access.exports import servable_version
from skills.access.files import get_file
from skills.access.skills import get_skill
from skills.actions.drafts import MAX_REASON
from skills.actions.files import remove_file, save_files
from skills.actions.skills import require_editable
from skills.downloads import file_response, image_type
from skills.models.skill import Skill
from skills.pack import limits
from skills.pack.paths import SKILL_FILE, clean_path, folders_of
from skills.pack.text import UNSTORABLE, decode, is_text, unix_lines
from skills.pages.editor import announce

STANDARD_FOLDERS = ("references", "scripts", "assets")
# A larger text is offered as a download: a page of it would be slow to make and to read.
SHOWN_BYTES = limits.MIB // 2
FRONT_MATTER = re.compile(r"\A---\n(\w.*?\n)---\n", re.DOTALL)


class FileForm(forms.Form):
    path = forms.CharField(
        label=gettext_lazy("Path"),
        help_text=gettext_lazy("references/ for long notes, scripts/ for programs, assets/ for templates and images."),
        widget=forms.TextInput({"class": "mono", "spellcheck": "false"}),
    )
    text = TextField(
        label=gettext_lazy("Content"),
        required=False,
        strip=False,
        widget=forms.Textarea({"class": "source", "spellcheck": "false"}),
    )
    executable = forms.BooleanField(label=gettext_lazy("Can be run as a program"), required=False)
    reason = forms.CharField(label=gettext_lazy("Why this change"), required=False, max_length=MAX_REASON)


@page()
def files_tab(request: HttpRequest, actor: Actor, skill_id: int) -> HttpResponse:
    skill = get_skill(actor, skill_id)
    context = _tab(actor, skill)
    wanted = posixpath.normpath(request.GET.get("path", ""))  # A link in a file may climb, or name a folder.
    if wanted == SKILL_FILE:
        return go(request, actor, "skill", skill.pk)
    if wanted in {".", *folders_of(skill.files)}:
        return render(request, "packs/files.html", context | _listing(skill))
    text = _shown_text(get_file(skill, wanted).data)
    context |= {
        "path": wanted,
        "entry": skill.files[wanted],
        "text": text,
        "line_numbers": "\n".join(map(str, range(1, (text or "").removesuffix("\n").count("\n") + 2))),
        "is_image": bool(image_type(wanted)),
        "link_base": f"?{urlencode({'path': posixpath.dirname(wanted) or '.'})}/",
        "findings": [finding for finding in skill.read_findings() if finding.path == wanted],
    }
    if text and wanted.lower().endswith(".md") and "source" not in request.GET:
        context["prose"] = FRONT_MATTER.sub(r"````\n\1````\n", text)
    return render(request, "packs/file.html", context)


def _tab(actor: Actor, skill: Skill) -> dict[str, Any]:
    return {"skill": skill, "tab": "skill_files", "can_edit": actor.is_editor and skill.is_editable}


def _listing(skill: Skill) -> dict[str, Any]:
    flagged = {finding["path"] for finding in skill.findings}
    rows = [
        {"folder": folder, "name": name, "path": path, "flagged": path in flagged, **entry}
        for path, entry in skill.files.items()
        for folder, _slash, name in [path.rpartition("/")]
    ]
    rows.sort(key=lambda row: (row["folder"], row["name"]))
    groups = [(folder, list(files)) for folder, files in groupby(rows, key=lambda row: row["folder"])]
    folders = dict.fromkeys([*STANDARD_FOLDERS, *(folder for folder, _files in groups if folder)])
    return {"groups": groups, "folders": folders, "total": sum(row["size"] for row in rows)}


def _shown_text(data: bytes) -> str | None:
    if len(data) > SHOWN_BYTES or not is_text(data) or UNSTORABLE.search(text := decode(data)):
        return None
    return unix_lines(text)


@page()
def download(request: HttpRequest, actor: Actor, skill_id: int) -> HttpResponse:
    skill, wanted = get_skill(actor, skill_id), request.GET.get("path", "")
    version = servable_version(skill, whole_number(request.GET, "version", default=skill.version))
    return file_response(wanted, get_file(version, wanted).data, image_type(wanted))


@page(Role.EDITOR, "GET POST")
def edit(request: HttpRequest, actor: Actor, skill_id: int) -> HttpResponse:
    skill, old_path = get_skill(actor, skill_id), request.GET.get("path", "")
    require_editable(actor, skill)
    # If someone removed the file while it was being edited, what was typed can still be saved.
    gone = request.method == "POST" and old_path not in skill.files
    old = get_file(skill, old_path) if old_path and not gone else None
    text = _shown_text(old.data) if old else ""
    initial = {"path": old_path or "references/", "text": text, "executable": old and old.executable}
    form = FileForm(request.POST or None, initial=initial)
    if text is None:
        del form.fields["text"]
    digest = skill.files[old_path]["sha256"] if old else ""
    if form.is_valid():
        with refusals_on(form):
            if request.POST.get("seen", "") != digest:
                raise Stale(_("Someone changed this file while you were editing it. Save again to replace their text."))
            fields = form.cleaned_data
            data = _as_saved(fields.get("text"), old.data if old else b"", text)
            saved = save_files(
                actor=actor,
                skill=skill,
                files={fields["path"]: data},
                executable=fields["executable"],
                instead_of=old_path,
                reason=fields["reason"],
                expected_version=skill.version,
            )
            announce(request, skill, saved)
            url = reverse("skill_files", args=[actor.workspace.slug, skill.pk])
            return redirect(f"{url}?{urlencode({'path': clean_path(fields['path'])})}")
    return render(
        request, "packs/edit_file.html", _tab(actor, skill) | {"form": form, "path": old_path, "seen": digest}
    )


def _as_saved(typed: str | None, old: bytes, shown: str | None) -> bytes:
    """Untouched text keeps its bytes, and a Windows file its line ends."""
    if typed is None or typed == shown:
        return old
    return (typed.replace("\n", "\r\n") if "\r\n" in decode(old) else typed).encode()


@page(Role.EDITOR, "POST")
def upload(request: HttpRequest, actor: Actor, skill_id: int) -> HttpResponse:
    skill, folder = get_skill(actor, skill_id), request.POST.get("folder") or "."
    files = {f"{folder}/{file.name}": file for file in request.FILES.getlist("file")}
    if not files:
        raise Invalid(_("Choose a file or a folder first."))
    limits.check_files({path: file.size or 0 for path, file in files.items()})
    announce(request, skill, save_files(actor=actor, skill=skill, files={p: file.read() for p, file in files.items()}))
    return go(request, actor, "skill_files", skill.pk)


@page(Role.EDITOR, "POST")
def remove(request: HttpRequest, actor: Actor, skill_id: int) -> HttpResponse:
    skill = get_skill(actor, skill_id)
    announce(request, skill, remove_file(actor=actor, skill=skill, path=request.POST.get("path", "")))
    return go(request, actor, "skill_files", skill.pk)


urlpatterns = [
    path("skills/<int:skill_id>/files", files_tab, name="skill_files"),
    path("skills/<int:skill_id>/files/download", download, name="download_file"),
    path("skills/<int:skill_id>/files/edit", edit, name="edit_file"),
    path("skills/<int:skill_id>/files/upload", upload, name="upload_files"),
    path("skills/<int:skill_id>/files/remove", remove, name="remove_file"),
]
