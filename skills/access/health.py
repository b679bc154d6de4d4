"""What to do next for a workspace's skills.

Each kind of trouble is first found as skill ids with a few facts. Only the lines that are shown load their skills.
"""

import math
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.conf import settings
from django.db.models import Count, Q, QuerySet, Sum
from django.utils.formats import date_format
from django.utils.module_loading import import_string
from django.utils.timezone import localdate
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role
from skills.access.insights import THUMBS
from skills.access.library import library_of
from skills.access.overlaps import overlapping_pairs
from skills.access.skills import HEAVY, all_skills, live_skills
from skills.access.trigger_tests import live_tests, run_tests, tests_in
from skills.models.content import Source
from skills.models.rating import Rating
from skills.models.skill import Skill, SkillVersion

# Fewer thumbs than this on a version say nothing, and nor does a smaller fall in the share of thumbs up.
MIN_RATINGS = 3
MIN_DROP = 0.25
_TESTS_AT_ONCE = 250
_FIRST_FEW = 5
_STATE_OF_TESTS = {
    "ids": Sum("pk"),
    "wanted": Sum("pk", filter=Q(should_recall=True)),
    "embedded": Count("pk", filter=~Q(vector_model="")),
}

Found = list[tuple[int, Any]]


class Fix(NamedTuple):
    label: str
    page: str
    arguments: tuple[int, ...] = ()
    anchor: str = ""
    role: str = Role.EDITOR


class Trouble(NamedTuple):
    kind: str
    skill: Skill
    detail: str
    fix: Fix


class Kind(NamedTuple):
    title: Any
    advice: Any
    icon: str
    tone: str
    find: Callable[["Checkup"], Found]
    explain: Callable[[Skill, Any], tuple[str, Fix]]


class Line(NamedTuple):
    kind: str
    skill_id: int
    facts: Any


class Group(NamedTuple):
    name: str
    kind: Kind
    size: int
    troubles: list[Trouble]
    """The first few."""


@dataclass
class Checkup:
    """Of one skill, or of all. Paused, archived and built-in skills need nothing from anyone."""

    actor: Actor
    only: Skill | None = None
    seconds: float = math.inf
    """How long to run trigger tests. The next checkup goes on from there."""
    tests_left: int = field(default=0, init=False)

    def lines(self, kind: str) -> list[Line]:
        return [Line(kind, *found) for found in KINDS[kind].find(self)]

    def explain(self, lines: list[Line]) -> list[Trouble]:
        skills = all_skills(self.actor).defer(*HEAVY).in_bulk({line.skill_id for line in lines})
        return [Trouble(kind, skills[key], *KINDS[kind].explain(skills[key], facts)) for kind, key, facts in lines]

    def groups(self) -> list[Group]:
        """The most pressing first."""
        found = {name: rows for name, kind in KINDS.items() if (rows := kind.find(self))}
        shown = self.explain([Line(name, *row) for name, rows in found.items() for row in rows[:_FIRST_FEW]])
        return [
            Group(name, KINDS[name], len(rows), [trouble for trouble in shown if trouble.kind == name])
            for name, rows in found.items()
        ]

    @property
    def skills(self) -> QuerySet[Skill]:
        skills = live_skills(self.actor).exclude(source=Source.BUILTIN).order_by("pk")
        return skills.filter(pk=self.only.pk) if self.only else skills

    def remembered(self, key: Any, work: Callable[[], Any]) -> Any:
        """A whole workspace's result is kept until one of its skills changes."""
        memo = {} if self.only else library_of(self.actor).memo
        if ("health", key) not in memo:
            memo["health", key] = work()
        return memo["health", key]


def _edit(skill: Skill, label: str, field_name: str) -> Fix:
    if skill.is_editable:
        return Fix(label, "edit_skill", (skill.pk,), f"#id_{field_name}")
    return Fix(_("Open the skill"), "skill", (skill.pk,), role=Role.VIEWER)


def _poorly_rated(checkup: Checkup) -> Found:
    ratings = Rating.objects.filter(workspace_id=checkup.actor.workspace_id).values_list("skill_id", "version")
    shares: dict[int, dict[int, float]] = defaultdict(dict)
    for skill_id, version, up, down in ratings.annotate(**THUMBS):
        if up + down >= MIN_RATINGS:
            shares[skill_id][version] = up / (up + down)
    gone = set(SkillVersion.objects.filter(id__in=shares).exclude(withdrawn_at=None).values_list("id", "version"))
    return list(_drops(checkup.skills.filter(pk__in=shares), shares, gone))


def _drops(skills: QuerySet[Skill], shares: dict[int, dict[int, float]], gone: set[Any]) -> Iterator[tuple[int, Any]]:
    for skill_id, version in skills.values_list("pk", "version"):
        if (now := shares[skill_id].pop(version, None)) is None:
            continue
        old = max((number for number in shares[skill_id] if (skill_id, number) not in gone), default=0)
        facts = {"now": round(100 * now), "new": version}
        if old and shares[skill_id][old] - now >= MIN_DROP:
            yield skill_id, facts | {"old": old, "then": round(100 * shares[skill_id][old])}
        elif now < 0.5:
            yield skill_id, facts


def _explain_ratings(skill: Skill, facts: dict[str, int]) -> tuple[str, Fix]:
    mend = _edit(skill, _("Mend the steps"), "body_markdown")
    if "old" not in facts:
        return _("Only %(now)d%% of thumbs on v%(new)d are up.") % facts, mend
    back = Fix(_("Roll back to v%(number)s") % {"number": facts["old"]}, "roll_back", (skill.pk, facts["old"]))
    detail = _("Thumbs up fell from %(then)d%% on v%(old)d to %(now)d%% on v%(new)d.") % facts
    return detail, back if skill.is_editable else mend


def _failing(checkup: Checkup) -> Found:
    actor, own = checkup.actor, {"skill": checkup.only} if checkup.only else {}
    tests = live_tests(actor).filter(**own).order_by("pk")
    # A test makes no version, so what is remembered must also follow the tests themselves.
    state = tests_in(actor).filter(**own).aggregate(**_STATE_OF_TESTS)
    total, passed = checkup.remembered((actor.workspace.recall_mode, *state.values()), lambda: (tests.count(), {}))
    deadline = time.monotonic() + checkup.seconds
    while len(passed) < total:
        results = run_tests(actor, tests.filter(pk__gt=max(list(passed), default=0))[:_TESTS_AT_ONCE])
        passed.update({result.test.pk: (result.test.skill_id, result.passed is not False) for result in results})
        if not results:
            break
        if time.monotonic() >= deadline:
            checkup.tests_left = max(total - len(passed), 0)
            break
    return Counter(skill_id for skill_id, passes in list(passed.values()) if not passes).most_common()


def _explain_tests(skill: Skill, count: int) -> tuple[str, Fix]:
    detail = ngettext("%(count)d trigger test fails.", "%(count)d trigger tests fail.", count) % {"count": count}
    return detail, Fix(_("See the tests"), "skill_tests", (skill.pk,), role=Role.VIEWER)


def _lacking_secrets(checkup: Checkup) -> Found:
    declaring = checkup.skills.filter(permissions__has_key="secrets").values_list("pk", "permissions")
    declared = checkup.remembered("secrets", lambda: [(key, own["secrets"]) for key, own in declaring])
    wanted = {name for _key, names in declared for name in names}
    unset = set(import_string(settings.CADAU_UNSET_SECRETS)(checkup.actor.workspace, wanted))
    return [(key, missing) for key, names in declared if (missing := [name for name in names if name in unset])]


def _explain_secrets(_skill: Skill, names: list[str]) -> tuple[str, Fix]:
    return _("It needs %(names)s.") % {"names": ", ".join(names)}, Fix(_("Set the secrets"), "secrets", role=Role.ADMIN)


def _overlapping(checkup: Checkup) -> Found:
    def find() -> Found:
        found = []
        for pair in overlapping_pairs(checkup.actor):
            # The newer skill is the one to narrow, unless it is not the one asked about.
            for skill, other in (pair[1::-1], pair[:2]):
                if skill.source != Source.BUILTIN and checkup.only in (None, skill):
                    found.append((skill.pk, other.name))
                    break
        return found

    return checkup.remembered("overlaps", find)


def _explain_overlap(skill: Skill, other: str) -> tuple[str, Fix]:
    detail = _("The same messages would recall “%(name)s”.") % {"name": other}
    return detail, _edit(skill, _("Narrow the trigger notes"), "description")


def _with_findings(checkup: Checkup) -> Found:
    def find() -> Found:
        rows = checkup.skills.values_list("pk", "findings")
        return [(key, None) for key, findings in rows if any(finding["level"] != "info" for finding in findings)]

    return checkup.remembered("findings", find)


def _explain_findings(skill: Skill, _facts: None) -> tuple[str, Fix]:
    messages = [finding.message for finding in skill.read_findings() if finding.level != "info"]
    more = [_("(and %(count)d more)") % {"count": len(messages) - 1}] if len(messages) > 1 else []
    return " ".join(messages[:1] + more), Fix(_("See the findings"), "skill", (skill.pk,), "#findings", Role.VIEWER)


def _never_recalled(checkup: Checkup) -> Found:
    return [(key, None) for key in checkup.skills.filter(last_recalled_at=None).values_list("pk", flat=True)]


def _explain_unused(skill: Skill, _facts: None) -> tuple[str, Fix]:
    detail = _("No message has called for it since %(day)s.") % {"day": date_format(localdate(skill.created_at))}
    return detail, _edit(skill, _("Improve the trigger notes"), "description")


KINDS = {
    "ratings": Kind(
        gettext_lazy("Poor ratings"),
        gettext_lazy("People say that these do not help."),
        "trending-down",
        "bad",
        _poorly_rated,
        _explain_ratings,
    ),
    "tests": Kind(
        gettext_lazy("Failing trigger tests"),
        gettext_lazy("They miss a message that is theirs, or answer one that is not."),
        "flask-conical",
        "bad",
        _failing,
        _explain_tests,
    ),
    "secrets": Kind(
        gettext_lazy("Unset secrets"),
        gettext_lazy("Their requests fail until an admin stores the value."),
        "key-round",
        "warn",
        _lacking_secrets,
        _explain_secrets,
    ),
    "overlaps": Kind(
        gettext_lazy("Overlapping skills"),
        gettext_lazy("Two skills compete for the same messages."),
        "blend",
        "warn",
        _overlapping,
        _explain_overlap,
    ),
    "findings": Kind(
        gettext_lazy("Open findings"),
        gettext_lazy("Something in the text breaks a content rule."),
        "triangle-alert",
        "warn",
        _with_findings,
        _explain_findings,
    ),
    "unused": Kind(
        gettext_lazy("Never recalled"),
        gettext_lazy("Add phrases that people really say, or archive what nobody needs."),
        "moon",
        "",
        _never_recalled,
        _explain_unused,
    ),
}
