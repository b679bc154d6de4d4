"""How skills are used and rated, as counts. Nothing here names a person or reads a message."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any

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


def usage_report(actor: Actor, query: Mapping[str, Any], skill: Skill | None = None) -> Report:
    """The last `days` days in the reader's time zone, today included."""
    length = whole_number(query, "days", default=30, most=MAX_DAYS)
    dates = [timezone.localdate() - timedelta(days=back) for back in reversed(range(length))]
    start = datetime.combine(dates[0], time.min, timezone.get_current_timezone())
    whose: dict[str, Any] = {"skill": skill} if skill else {"workspace_id": actor.workspace_id}
    part = "version" if skill else "skill_id"

    uses = Use.objects.filter(**whose, at__gte=start)
    by_part = Counter(dict(uses.values_list(part).annotate(total=Sum("count"))))
    sources, recalls = Counter(dict.fromkeys(map(str, DOORS), 0)), Counter[date]()
    for day, door, count in _by_day(uses, "at", "door", total=Sum("count")):
        sources[door] += count
        recalls[day] += count
    # Today is not over, so the earlier period ends at this time of day too.
    earlier = [moment - timedelta(days=length) for moment in (start, timezone.now())]
    before = Use.objects.filter(**whose, at__range=earlier).aggregate(total=Sum("count", default=0))["total"]

    ratings = Rating.objects.filter(**whose, created_at__gte=start).values_list(part).annotate(**THUMBS)
    thumbs = {key: (up, down) for key, up, down in ratings}
    keys = heapq.nlargest(TOP, by_part.keys() | thumbs.keys(), key=None if skill else by_part.__getitem__)
    names = {key: f"v{key}" for key in keys} if skill else _names(actor, keys)
    published, latest = _published(actor, skill, start)
    return Report(
        days=[Day(day, recalls[day], published[day], latest.get(day) if skill else None) for day in dates],
        sources=dict(sources),
        recalls=sources.total(),
        recalls_before=before,
        skills_recalled=min(len(by_part), 1) if skill else len(by_part),
        up=sum(up for up, _down in thumbs.values()),
        down=sum(down for _up, down in thumbs.values()),
        tallies=[Tally(key, names[key], by_part[key], *thumbs.get(key, (0, 0))) for key in keys],
    )


def _names(actor: Actor, ids: list[int]) -> dict[int, str]:
    return dict(all_skills(actor).filter(pk__in=ids).values_list("pk", "name"))


def _published(actor: Actor, skill: Skill | None, start: datetime) -> tuple[Counter[date], dict[date, int]]:
    """How many versions each day brought, and the highest of their numbers."""
    whose = Q(id=skill.pk) if skill else Q(workspace_id=actor.workspace_id) & ~Q(source=Source.BUILTIN)
    versions = SkillVersion.objects.filter(whose, history_date__gte=start)
    counts, latest = Counter[date](), defaultdict[date, int](int)
    for day, count, number in _by_day(versions, "history_date", total=Count("pk"), last=Max("version")):
        counts[day] += count
        latest[day] = max(latest[day], number)
    return counts, latest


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
