"""How skills are used and rated, as counts. Nothing here names a person or reads a message."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any

from django.db.models import Count, Q, Sum, TextField
from django.db.models.functions import Cast, Left
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from cadau.paging import whole_number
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
    versions: list[int]
    """The numbers of those that were published that day."""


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
    up: int
    down: int
    tallies: list[Tally]


def usage_report(actor: Actor, query: Mapping[str, Any], skill: Skill | None = None) -> Report:
    """The last `days` days in the reader's time zone, today included."""
    length = whole_number(query, "days", default=30, most=MAX_DAYS)
    dates = [timezone.localdate() - timedelta(days=back) for back in reversed(range(length))]
    start = datetime.combine(dates[0], time.min, timezone.get_current_timezone())
    whose: dict[str, Any] = {"skill": skill} if skill else {"workspace_id": actor.workspace_id}
    uses = Use.objects.filter(**whose, at__gte=start).order_by()
    part = "version" if skill else "skill_id"
    sources, by_part = Counter(dict.fromkeys(map(str, DOORS), 0)), Counter[int]()
    for door, key, count in uses.values_list("door", part).annotate(total=Sum("count")):
        sources[door] += count
        by_part[key] += count
    ratings = Rating.objects.filter(**whose, created_at__gte=start).values_list(part).annotate(**THUMBS)
    thumbs = {key: (up, down) for key, up, down in ratings}
    keys = sorted(by_part.keys() | thumbs.keys(), key=lambda key: key if skill else by_part[key], reverse=True)[:TOP]
    names = {key: f"v{key}" for key in keys} if skill else _names(actor, keys)
    recalls, published = _by_day(uses), _published(actor, skill, start)
    return Report(
        days=[Day(day, recalls[day], published[day]) for day in dates],
        sources=dict(sources),
        recalls=sources.total(),
        up=sum(up for up, _down in thumbs.values()),
        down=sum(down for _up, down in thumbs.values()),
        tallies=[Tally(key, names[key], by_part[key], *thumbs.get(key, (0, 0))) for key in keys],
    )


def _names(actor: Actor, ids: list[int]) -> dict[int, str]:
    return dict(all_skills(actor).filter(pk__in=ids).values_list("pk", "name"))


def _by_day(uses: Any) -> Counter[date]:
    # SQLite would call Python for each row's local date, so the database sums by ten minutes of UTC: "2030-12-31 23:5".
    slots = uses.values_list(Left(Cast("at", TextField()), 15)).annotate(total=Sum("count"))
    zone, days = timezone.get_current_timezone(), Counter[date]()
    for slot, count in slots:
        days[datetime.fromisoformat(f"{slot}5Z").astimezone(zone).date()] += count
    return days


def _published(actor: Actor, skill: Skill | None, start: datetime) -> dict[date, list[int]]:
    versions = SkillVersion.objects.filter(workspace_id=actor.workspace_id, history_date__gte=start)
    versions = versions.filter(id=skill.pk) if skill else versions.exclude(source=Source.BUILTIN)
    zone, days = timezone.get_current_timezone(), defaultdict(list)
    for moment, number in versions.order_by("version").values_list("history_date", "version"):
        days[moment.astimezone(zone).date()].append(number)
    return days
