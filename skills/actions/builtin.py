"""The skills that ship with Cadau. Each workspace has its own rows, so it can pause them and see their history."""

from functools import cache
from pathlib import Path

from cadau.workspaces.access import Actor
from skills.access.skills import skills_named
from skills.actions.drafts import Origin
from skills.actions.skills import create_skill, update_skill
from skills.models.content import Source, document_of
from skills.pack.document import Document, parse

FOLDER = Path(__file__).resolve().parent.parent / "builtin"


def install_builtins(*, actor: Actor) -> None:
    origin = Origin("Shipped with Cadau")
    for slug, document in _shipped().items():
        skill = skills_named(actor, document.name).first()
        if skill is None:
            create_skill(actor=actor, document=document, source=Source.BUILTIN, slug=slug, origin=origin)
        elif skill.source == Source.BUILTIN and document_of(skill) != document:
            update_skill(actor=actor, skill=skill, changes=document, origin=origin)


@cache
def _shipped() -> dict[str, Document]:
    return {path.parent.name: parse(path.read_text(encoding="utf-8")) for path in sorted(FOLDER.glob("*/SKILL.md"))}
