"""Discovery feeds, as `npx skills add URL` reads them: archives with digests, and the older form, file by file."""

from collections.abc import Callable
from functools import wraps

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import path
from django.utils.cache import get_conditional_response
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from cadau.api.problems import refusal_problem
from cadau.errors import NotFound, Refused
from cadau.workspaces.access import Actor, Door, actor_for_token
from cadau.workspaces.actions.rates import count_request
from skills.access.published import published_file, published_files, published_skill, published_skills
from skills.actions.digests import exporter, refresh_digests
from skills.actions.usage import count_use
from skills.pack.export import SKILL_FILE, zip_files
from skills.pack.portable import client_description

SCHEMA = "https://schemas.agentskills.io/discovery/0.2.0/schema.json"
FeedView = Callable[..., HttpResponse]


def feed(view: FeedView) -> FeedView:
    """Turn `view(actor, ...)` into a view behind the token in its path."""

    @csrf_exempt
    @require_safe
    @wraps(view)
    def guarded(request: HttpRequest, secret: str, **arguments: str) -> HttpResponse:
        try:
            actor = actor_for_token(secret, Door.FEED)
            if actor is None:
                raise NotFound(_("This feed is unknown, expired or revoked. Make a new one on the Connect page."))
            count_request(actor)
            # Nothing in a feed can change without the workspace's revision rising.
            etag = f'"{actor.workspace.revision}-{exporter()}"'
            response = get_conditional_response(request, etag) or view(actor, **arguments)
        except Refused as refusal:
            return refusal_problem(refusal)
        response["ETag"], response["Cache-Control"], response["X-Robots-Tag"] = etag, "private, no-cache", "noindex"
        return response

    return guarded


@feed
def base(actor: Actor) -> HttpResponse:
    """What someone sees who opens the address itself. It is no skill, so clients must not get a 200."""
    raise NotFound(_("This is a feed of skills. Give its address to: npx skills add"))


@feed
def archive_index(actor: Actor) -> HttpResponse:
    skills = published_skills(actor)
    refresh_digests(skills)
    rows = skills.values_list("slug", "name", "description", "digests__archive_sha256")
    entries = [
        _entry(slug, name, description) | {"type": "archive", "url": f"{slug}.zip", "digest": f"sha256:{sha256}"}
        for slug, name, description, sha256 in rows
        if sha256
    ]
    return _index({"$schema": SCHEMA, "skills": entries})


@feed
def archive(actor: Actor, slug: str) -> HttpResponse:
    skill = published_skill(actor, slug)
    count_use(actor, [skill])
    return HttpResponse(zip_files(published_files(skill)), content_type="application/zip")


@feed
def file_index(actor: Actor) -> HttpResponse:
    rows = published_skills(actor).values_list("slug", "name", "description", "files")
    entries = [
        # Two dots anywhere in one path make clients discard the whole index.
        _entry(slug, name, description) | {"files": [SKILL_FILE, *sorted(path for path in files if ".." not in path)]}
        for slug, name, description, files in rows
    ]
    return _index({"skills": entries})


@feed
def file(actor: Actor, slug: str, name: str) -> HttpResponse:
    skill = published_skill(actor, slug)
    if name == SKILL_FILE:
        count_use(actor, [skill])
    # Never by the file's own type: a browser would run a skill's HTML or SVG as a page of this site.
    kind = "text/markdown; charset=utf-8" if name == SKILL_FILE else "application/octet-stream"
    return HttpResponse(published_file(skill, name), content_type=kind)


def _entry(slug: str, name: str, description: str) -> dict[str, object]:
    return {"name": slug, "description": client_description(name, description)}


def _index(index: dict[str, object]) -> HttpResponse:
    return JsonResponse(index, json_dumps_params={"ensure_ascii": False})


urlpatterns = [
    path("feeds/<str:secret>", base, name="feed"),
    path("feeds/<str:secret>/.well-known/agent-skills/index.json", archive_index),
    path("feeds/<str:secret>/.well-known/agent-skills/<slug:slug>.zip", archive),
    path("feeds/<str:secret>/.well-known/skills/index.json", file_index),
    path("feeds/<str:secret>/.well-known/skills/<slug:slug>/<path:name>", file),
]
