"""Tools, for hosts without the skills extension. Each is a class, whose docstring and fields are what models read."""

from functools import cache
from typing import Any, ClassVar

import mcp_types as types
from django.urls import reverse
from django.utils.translation import gettext as _
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from cadau.errors import Invalid, Refused
from cadau.workspaces.access import Actor
from cadau.workspaces.actions.spending import admit
from cadau.workspaces.models.token import Scope
from skills.access.published import published_file, published_skill
from skills.actions.agent_proposals import propose_from_agent
from skills.actions.recall import material_for, recall
from skills.actions.usage import count_use
from skills.mcp.resources import UNCACHED, contents, uri_of
from skills.models.skill import Skill
from skills.pack.export import SKILL_FILE
from skills.pack.limits import MIB, check_size
from skills.pack.text import decode, excerpt, is_text

# Under the 25,000 tokens at which Claude Code cuts a result, even at one token a character.
PAGE_CHARACTERS = 20_000
MAX_BINARY_BYTES = 5 * MIB
MAX_LISTED_FILES = 200

Content = list[types.ContentBlock]


class Tool(BaseModel):
    model_config = ConfigDict(extra="forbid")
    name: ClassVar[str]
    writes: ClassVar[bool] = False

    def run(self, actor: Actor, site: str) -> Content:
        raise NotImplementedError


class RecallSkills(Tool):
    """Find the team's handbooks for a task. Call it before you start one, with the user's request, and follow what it
    returns."""

    name = "recall_skills"
    message: str = Field(description="The user's request, in their own words and language.")

    def run(self, actor: Actor, site: str) -> Content:
        admit(actor)
        found = recall(actor=actor, message=self.message)
        if found.skills:
            return [_text(material_for(found.skills, ReadSkillFile.name))]
        return [_text(f"No skill fits this request.\n\n{found.material}".strip())]


class ReadSkill(Tool):
    """Read a skill's whole SKILL.md, with its version and the list of its files."""

    name = "read_skill"
    skill: str = Field(description="The skill's slug or name.")

    def run(self, actor: Actor, site: str) -> Content:
        skill = published_skill(actor, self.skill)
        about = [f"Skill {skill.slug}, version {skill.version}."]
        if paths := sorted(skill.files):
            about += ["Files, for read_skill_file:", *paths[:MAX_LISTED_FILES]]
        if len(paths) > MAX_LISTED_FILES:
            about.append(f"[{len(paths) - MAX_LISTED_FILES} more files]")
        return [_read(actor, skill, SKILL_FILE, 0), _text("\n".join(about))]


class ReadSkillFile(Tool):
    """Read one of a skill's files, such as a reference, template or script that its handbook names."""

    name = "read_skill_file"
    skill: str = Field(description="The skill's slug or name.")
    path: str = Field(description="The path inside the skill, such as references/fields.md.")
    offset: int = Field(0, ge=0, description="The character to start at, to read on in a long file.")

    def run(self, actor: Actor, site: str) -> Content:
        return [_read(actor, published_skill(actor, self.skill), self.path.removeprefix("./"), self.offset)]


class ProposeSkill(Tool):
    """Hand in a new or updated skill when the user asks to save what was just done as a skill. A person reviews it
    before any agent uses it.

    Write a whole SKILL.md in the user's language. Its YAML header has `name`, `description` and, if it uses secrets,
    `permissions: {secrets: [NAME]}`. The description has two lines: "Use when:" (适用：), which starts with quoted
    phrases that a user would say, and "Not for:" (不适用：). The body has "## Instructions", "## Done when" and
    "## Failure signals" (使用说明, 完成标准, 失败信号), and "## API calls" (接口与调用) if there is HTTP.
    Keep only the steps that worked, and only facts from the conversation. Write each secret as ${NAME}. To update a
    skill, call read_skill first and keep every line that still holds."""

    name = "propose_skill"
    writes = True
    skill_md: str = Field(description="The whole SKILL.md: header and body.")
    skill: str = Field("", description="The slug of the skill to update. Leave it out for a new skill.")
    base_version: int | None = Field(None, description="The version that read_skill gave, for an update.")
    files: dict[str, str | None] = Field({}, description="Text files to add or replace, by path. Null removes one.")
    reason: str = Field("", description="One sentence for the reviewer on what is new and why.")

    def run(self, actor: Actor, site: str) -> Content:
        proposal, draft = propose_from_agent(
            actor=actor,
            text=self.skill_md,
            files=self.files,
            updates=self.skill,
            base_version=self.base_version,
            reason=self.reason,
        )
        url = site + reverse("proposal", args=[actor.workspace.slug, proposal.pk])
        said = _("“%(name)s” waits in Review, and is published once a person approves it: %(url)s")
        advice = [f"- {finding.place}: {finding.message}" for finding in draft.findings]
        return [_text("\n".join([said % {"name": proposal.name, "url": url}, *advice]))]


TOOLS: dict[str, type[Tool]] = {tool.name: tool for tool in (RecallSkills, ReadSkill, ReadSkillFile, ProposeSkill)}


def list_tools(actor: Actor, params: Any) -> types.ListToolsResult:
    may_write = actor.is_editor and actor.token is not None and actor.token.scope == Scope.WRITE
    return types.ListToolsResult(
        tools=[_describe(tool) for tool in TOOLS.values() if may_write or not tool.writes], **UNCACHED
    )


def call_tool(actor: Actor, params: types.CallToolRequestParams, site: str) -> types.CallToolResult:
    """A refusal is a result rather than a protocol error, so that the model reads it and can put it right."""
    if params.name not in TOOLS:
        raise Invalid(_("There is no tool called “%(name)s”.") % {"name": excerpt(params.name)})
    try:
        tool = TOOLS[params.name].model_validate(params.arguments or {})
        return types.CallToolResult(content=tool.run(actor, site))
    except ValidationError as error:
        cause = "\n".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
    except Refused as refusal:
        cause = str(refusal)
    return types.CallToolResult(content=[_text(cause)], is_error=True)


@cache
def _describe(tool: type[Tool]) -> types.Tool:
    schema = tool.model_json_schema()
    hints = types.ToolAnnotations(read_only_hint=not tool.writes, destructive_hint=False, open_world_hint=False)
    return types.Tool(name=tool.name, description=schema.pop("description"), input_schema=schema, annotations=hints)


def _read(actor: Actor, skill: Skill, path: str, offset: int) -> types.ContentBlock:
    data = published_file(skill, path)
    if path == SKILL_FILE and not offset:
        count_use(actor, [skill])
    if not is_text(data):
        check_size(path, len(data), MAX_BINARY_BYTES)
        return types.EmbeddedResource(resource=contents(uri_of(actor, skill, path), data))
    text, end = decode(data), offset + PAGE_CHARACTERS
    more = f"\n[{len(text) - end} more characters: call read_skill_file with path={path} and offset={end}.]"
    return _text(text[offset:end] + (more if end < len(text) else ""))


def _text(text: str) -> types.TextContent:
    return types.TextContent(text=text)
