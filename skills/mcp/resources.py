"""The skills extension: each skill is a folder of resources under `skill://WORKSPACE/SLUG/`."""

import base64
import hashlib
import mimetypes
from urllib.parse import quote, unquote

import mcp_types as types
from django.utils.translation import gettext as _
from mcp.extensions.skills import types as extension

from cadau.errors import Invalid, NotFound
from cadau.workspaces.access import Actor
from skills.access.published import published_file, published_skill, published_skills
from skills.actions.usage import count_use
from skills.models.content import document_of
from skills.models.skill import Skill
from skills.pack.export import SKILL_FILE
from skills.pack.portable import client_header
from skills.pack.slugs import is_slug

# The SDK's client follows at most 100 pages.
PAGE_SIZE = 250
# Hosts pin digests, so nothing may be reused unasked: a rollback has to reach them at once.
UNCACHED: dict = {"ttl_ms": 0, "cache_scope": "private"}


def list_skills(actor: Actor, params: types.PaginatedRequestParams | None) -> extension.ListSkillsResult:
    skills, cursor = _page(actor, params)
    entries = [_entry(actor, skill) for skill in skills]
    return extension.ListSkillsResult(skills=list(filter(_fits, entries)), next_cursor=cursor, **UNCACHED)


def get_skill(actor: Actor, params: extension.GetSkillRequestParams) -> extension.GetSkillResult:
    return extension.GetSkillResult(skill=_entry(actor, _locate(actor, params.uri)[0]), **UNCACHED)


def list_resources(actor: Actor, params: types.PaginatedRequestParams | None) -> types.ListResourcesResult:
    """Each skill's SKILL.md, which hosts without the extension offer as an attachment."""
    skills, cursor = _page(actor, params, "slug", "name", "description")
    resources = [
        types.Resource(
            uri=uri_of(actor, skill, SKILL_FILE),
            name=skill.slug,
            title=skill.name,
            description=skill.description,
            mime_type="text/markdown",
        )
        for skill in skills
    ]
    return types.ListResourcesResult(resources=resources, next_cursor=cursor, **UNCACHED)


def list_templates(actor: Actor, params: types.PaginatedRequestParams | None) -> types.ListResourceTemplatesResult:
    files = types.ResourceTemplate(
        name="skill-file", uri_template=f"skill://{actor.workspace.slug}/{{skill}}/{{+path}}"
    )
    return types.ListResourceTemplatesResult(resource_templates=[files], **UNCACHED)


def read_resource(actor: Actor, params: types.ReadResourceRequestParams) -> types.ReadResourceResult:
    skill, path = _locate(actor, params.uri)
    if path == SKILL_FILE:
        count_use(actor, [skill])
    return types.ReadResourceResult(contents=[contents(params.uri, published_file(skill, path))], **UNCACHED)


def contents(uri: str, data: bytes) -> types.TextResourceContents | types.BlobResourceContents:
    """Text only where it gives the same bytes back, because hosts check them against the digest."""
    kind = "text/markdown" if uri.endswith(".md") else mimetypes.guess_type(uri)[0]
    text = data.decode(errors="replace")
    if "\0" not in text and text.encode() == data:
        return types.TextResourceContents(uri=uri, mime_type=kind or "text/plain", text=text)
    blob = base64.b64encode(data).decode()
    return types.BlobResourceContents(uri=uri, mime_type=kind or "application/octet-stream", blob=blob)


def _page(actor: Actor, params: types.PaginatedRequestParams | None, *only: str) -> tuple[list[Skill], str | None]:
    """The cursor is the last slug given, so a change between pages skips no other skill."""
    after = params.cursor if params else None
    if after and not is_slug(after):
        raise Invalid(_("This is not a cursor that Cadau gave."))
    rest = published_skills(actor).filter(slug__gt=after or "")
    skills = list((rest.only(*only) if only else rest)[: PAGE_SIZE + 1])
    return skills[:PAGE_SIZE], skills[PAGE_SIZE - 1].slug if len(skills) > PAGE_SIZE else None


def _entry(actor: Actor, skill: Skill) -> extension.Skill:
    text = published_file(skill, SKILL_FILE)
    files = {SKILL_FILE: {"sha256": hashlib.sha256(text).hexdigest(), "size": len(text)}} | skill.files
    resources = [
        extension.SkillResource(uri=uri_of(actor, skill, path), digest=f"sha256:{file['sha256']}", size=file["size"])
        for path, file in files.items()
    ]
    header = client_header(document_of(skill), skill.slug)
    return extension.Skill(uri=resources[0].uri, frontmatter=header, resources=resources)


def _fits(entry: extension.Skill) -> bool:
    sizes = [file.size for file in entry.resources if isinstance(file, extension.SkillResource)]
    return len(sizes) <= extension.MAX_RESOURCES_PER_SKILL and sum(sizes) <= extension.MAX_TOTAL_SIZE


def uri_of(actor: Actor, skill: Skill, path: str) -> str:
    return f"skill://{actor.workspace.slug}/{skill.slug}/{quote(path)}"


def _locate(actor: Actor, uri: str) -> tuple[Skill, str]:
    root = f"skill://{actor.workspace.slug}/"
    slug, _slash, path = uri.removeprefix(root).partition("/")
    if not uri.startswith(root) or not is_slug(slug):
        raise NotFound(_("This workspace's resources are named %(root)sSLUG/FILE.") % {"root": root})
    return published_skill(actor, slug), unquote(path)
