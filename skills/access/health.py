"""What to do next for a workspace's skills. Each kind of trouble is found in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.conf import settings
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role
from skills.access.insights import THUMBS
from skills.access.overlaps import overlapping_pairs
from skills.access.skills import live_skills
from skills.access.trigger_tests import failing_tests
from skills.models.content import Source
from skills.models.rating import Rating
from skills.models.skill import Skill, SkillVersion
from skills.pack.findings import Finding

# Fewer thumbs than this on a version say nothing, and nor does a smaller fall in the share of thumbs up.
MIN_RATINGS = 3
MIN_DROP = 0.25

Skills = dict[int, Skill]


class Fix(NamedTuple):
    label: str
    page: str
    arguments: tuple[int, ...] = ()
    anchor: str = ""
    role: str = Role.EDITOR


@dataclass(frozen=True)
class Trouble:
    skill: Skill
    detail: str
    fix: Fix


@dataclass(frozen=True)
class Group:
    kind: str
    title: str
    icon: str
    troubles: list[Trouble]


def health_of(actor: Actor, only: Skill | None = None) -> list[Group]:
    """The most pressing first. Paused, archived and built-in skills need nothing from anyone."""
    rows = live_skills(actor).exclude(source=Source.BUILTIN).order_by("pk")
    rows = rows.only("name", "version", "source", "archived_at", "last_recalled_at", "findings", "permissions")
    skills = {skill.pk: skill for skill in (rows.filter(pk=only.pk) if only else rows)}
    groups = (Group(kind, str(title), icon, list(find(actor, skills))) for kind, (title, icon, find) in KINDS.items())
    return [group for group in groups if group.troubles]


def _edit(skill: Skill, label: str, field: str) -> Fix:
    if skill.is_editable:
        return Fix(label, "edit_skill", (skill.pk,), f"#id_{field}")
    return Fix(_("Open the skill"), "skill", (skill.pk,), role=Role.VIEWER)


def _poor_ratings(actor: Actor, skills: Skills) -> Iterator[Trouble]:
    withdrawn = SkillVersion.objects.filter(workspace_id=actor.workspace_id, withdrawn_at__isnull=False)
    gone = set(withdrawn.values_list("id", "version"))
    shares: dict[int, dict[int, float]] = defaultdict(dict)
    ratings = Rating.objects.filter(workspace_id=actor.workspace_id).values_list("skill_id", "version")
    for skill_id, version, up, down in ratings.annotate(**THUMBS):
        if skill_id in skills and up + down >= MIN_RATINGS and (skill_id, version) not in gone:
            shares[skill_id][version] = up / (up + down)
    for skill_id, by_version in shares.items():
        skill = skills[skill_id]
        now, old = by_version.pop(skill.version, None), max(by_version, default=0)
        if now is None:
            continue
        facts = {"now": round(100 * now), "new": skill.version, "old": old}
        if old and by_version[old] - now >= MIN_DROP:
            detail = _("Thumbs up fell from %(then)d%% on v%(old)d to %(now)d%% on v%(new)d.")
            back = Fix(_("Roll back to v%(number)s") % {"number": old}, "roll_back", (skill.pk, old))
            fix = back if skill.is_editable else _edit(skill, "", "")
            yield Trouble(skill, detail % (facts | {"then": round(100 * by_version[old])}), fix)
        elif now < 0.5:
            detail = _("Only %(now)d%% of thumbs on v%(new)d are up.") % facts
            yield Trouble(skill, detail, _edit(skill, _("Mend the steps"), "body_markdown"))


def _failing_tests(actor: Actor, skills: Skills) -> Iterator[Trouble]:
    for skill_id, tests in failing_tests(actor).items():
        if tests and skill_id in skills:
            detail = ngettext("%(count)d trigger test fails.", "%(count)d trigger tests fail.", len(tests))
            fix = Fix(_("See the tests"), "skill_tests", (skill_id,), role=Role.VIEWER)
            yield Trouble(skills[skill_id], detail % {"count": len(tests)}, fix)


def _unset_secrets(actor: Actor, skills: Skills) -> Iterator[Trouble]:
    declared = {skill: skill.permissions.get("secrets", []) for skill in skills.values()}
    wanted = {name for names in declared.values() for name in names}
    unset = set(import_string(settings.CADAU_UNSET_SECRETS)(actor.workspace, wanted))
    for skill, names in declared.items():
        if missing := [name for name in names if name in unset]:
            detail = _("It needs %(names)s.") % {"names": ", ".join(missing)}
            yield Trouble(skill, detail, Fix(_("Set the secrets"), "secrets", role=Role.ADMIN))


def _overlaps(actor: Actor, skills: Skills) -> Iterator[Trouble]:
    for one, other, _share in overlapping_pairs(actor):
        if other.pk in skills:
            one, other = other, one
        if skill := skills.get(one.pk):
            detail = _("The same messages would recall “%(name)s”.") % {"name": other.name}
            yield Trouble(skill, detail, _edit(skill, _("Narrow the trigger notes"), "description"))


def _open_findings(actor: Actor, skills: Skills) -> Iterator[Trouble]:
    for skill in skills.values():
        if warnings := [stored for stored in skill.findings if stored["level"] != "info"]:
            more = _("(and %(count)d more)") % {"count": len(warnings) - 1} if len(warnings) > 1 else ""
            fix = Fix(_("See the findings"), "skill", (skill.pk,), "#findings", Role.VIEWER)
            yield Trouble(skill, f"{Finding(**warnings[0]).message} {more}".strip(), fix)


def _never_recalled(actor: Actor, skills: Skills) -> Iterator[Trouble]:
    detail, label = _("No message has called for it yet."), _("Improve the trigger notes")
    for skill in skills.values():
        if skill.last_recalled_at is None:
            yield Trouble(skill, detail, _edit(skill, label, "description"))


KINDS: dict[str, tuple[Any, str, Callable[[Actor, Skills], Iterator[Trouble]]]] = {
    "ratings": (gettext_lazy("Poor ratings"), "trending-down", _poor_ratings),
    "tests": (gettext_lazy("Failing trigger tests"), "flask-conical", _failing_tests),
    "secrets": (gettext_lazy("Unset secrets"), "key-round", _unset_secrets),
    "overlaps": (gettext_lazy("Overlapping skills"), "blend", _overlaps),
    "findings": (gettext_lazy("Open findings"), "triangle-alert", _open_findings),
    "unused": (gettext_lazy("Never recalled"), "moon", _never_recalled),
}
