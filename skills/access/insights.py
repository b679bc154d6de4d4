"""How skills are used and rated, as counts. Nothing here names a person or reads a message."""

import heapq
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from typing import Any

from django.core.cache import caches
from django.db.models import Count, Max, Q, QuerySet, Sum, TextField
from django.db.models.functions import Cast, Left
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from cadau.query import whole_number
from cadau.workspaces.access import Actor, Door
from skills.access.skills import all_skills
from skills.models.content import Source
from skills.models.rating import Rating
from skills.models.skill import Skill, SkillVersion
from skills.models.usage import Use

DOORS = {Door.PAGE: _("Messages"), Door.API: "API", Door.MCP: "MCP", Door.GATEWAY: _("Gateway"), Door.FEED: _("Feed")}
THUMBS = {"up": Count("pk", filter=Q(helpful=True)), "down": Count("pk", filter=Q(helpful=False))}
MAX_DAYS = 366
TOP = 10
_PAST_SECONDS = 3600


@dataclass(frozen=True)
class Day:
    date: date
    recalls: int
    new_versions: int
    version: int | None
    """In one skill's report, the last that was published that day."""


@dataclass(frozen=True)
class Tally:
    """Of one skill in the workspace's report, or one version in a skill's."""

    id: int
    name: str
    recalls: int
    up: int
    down: int


@dataclass(frozen=True)
class Report:
    days: list[Day]
    sources: dict[str, int]
    recalls: int
    recalls_before: int
    """In the same number of days before these."""
    skills_recalled: int
    up: int
    down: int
    tallies: list[Tally]

    @property
    def growth(self) -> int | None:
        return round(100 * (self.recalls / self.recalls_before - 1)) if self.recalls_before else None


@dataclass
class _Counts:
    """Of some span of time. `parts` are skills in the workspace's report, and versions in a skill's."""

    parts: Counter[int] = field(default_factory=Counter)
    doors: Counter[str] = field(default_factory=Counter)
    recalls: Counter[date] = field(default_factory=Counter)
    new_versions: Counter[date] = field(default_factory=Counter)
    latest: dict[date, int] = field(default_factory=dict)
    recalls_before: int = 0


def usage_report(actor: Actor, query: Mapping[str, Any], skill: Skill | None = None) -> Report:
    """The last `days` days in the reader's time zone, today included."""
    length = whole_number(query, "days", default=30, most=MAX_DAYS)
    dates = [timezone.localdate() - timedelta(days=back) for back in reversed(range(length))]
    start, midnight = (datetime.combine(dates[end], time.min, timezone.get_current_timezone()) for end in (0, -1))
    whose: dict[str, Any] = {"skill": skill} if skill else {"workspace_id": actor.workspace_id}
    part = "version" if skill else "skill_id"
    changed = Q(id=skill.pk) if skill else Q(workspace_id=actor.workspace_id) & ~Q(source=Source.BUILTIN)

    def add(counts: _Counts, since: datetime, until: datetime) -> _Counts:
        uses = Use.objects.filter(**whose, at__gte=since, at__lt=until)
        counts.parts.update(dict(uses.values_list(part).annotate(total=Sum("count"))))
        for day, door, count in _by_day(uses, "at", "door", total=Sum("count")):
            counts.doors[door] += count
            counts.recalls[day] += count
        before = Use.objects.filter(**whose, at__gte=since - timedelta(length), at__lt=until - timedelta(length))
        counts.recalls_before += before.aggregate(total=Sum("count", default=0))["total"]
        versions = SkillVersion.objects.filter(changed, history_date__gte=since, history_date__lt=until)
        for day, count, number in _by_day(versions, "history_date", total=Count("pk"), last=Max("version")):
            counts.new_versions[day] += count
            counts.latest[day] = max(counts.latest.get(day, 0), number)
        return counts

    # Days that are over do not change, so only today is summed on each visit.
    key = f"usage:{actor.workspace_id}:{skill and skill.pk}:{length}:{midnight.date()}:{midnight.tzinfo}"
    past: Any = caches["local"].get_or_set(key, lambda: add(_Counts(), start, midnight), _PAST_SECONDS)
    counts = add(past, midnight, timezone.now())

    ratings = Rating.objects.filter(**whose, created_at__gte=start).values_list(part).annotate(**THUMBS)
    thumbs = {key: (up, down) for key, up, down in ratings}
    keys = heapq.nlargest(TOP, counts.parts.keys() | thumbs.keys(), key=None if skill else counts.parts.__getitem__)
    names = {key: f"v{key}" for key in keys} if skill else _names(actor, keys)
    latest = counts.latest if skill else {}
    return Report(
        days=[Day(day, counts.recalls[day], counts.new_versions[day], latest.get(day)) for day in dates],
        sources=dict.fromkeys(map(str, DOORS), 0) | counts.doors,
        recalls=counts.doors.total(),
        recalls_before=counts.recalls_before,
        skills_recalled=min(len(counts.parts), 1) if skill else len(counts.parts),
        up=sum(up for up, _down in thumbs.values()),
        down=sum(down for _up, down in thumbs.values()),
        tallies=[Tally(key, names[key], counts.parts[key], *thumbs.get(key, (0, 0))) for key in keys],
    )


def _names(actor: Actor, ids: list[int]) -> dict[int, str]:
    return dict(all_skills(actor).filter(pk__in=ids).values_list("pk", "name"))


def _by_day(rows: QuerySet[Any], moment: str, *columns: str, **totals: Any) -> Iterator[tuple[Any, ...]]:
    """The reader's date, the columns and the totals, in several rows a day.

    SQLite would call Python for each row's local date. So the database sums by the start of the time's text in UTC:
    by the hour ("2030-12-31 23"), or by the minute in a zone such as India's.
    """
    zone = timezone.get_current_timezone()
    whole_hours = timezone.localtime().strftime("%z").endswith("00")
    slot = Left(Cast(moment, TextField()), 13 if whole_hours else 16)
    for start, *values in rows.order_by().values_list(slot, *columns).annotate(**totals):
        yield datetime.fromisoformat(f"{start}Z").astimezone(zone).date(), *values
