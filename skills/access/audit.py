"""Reading the audit trail. Each filter has an index and paging is by cursor, so an old page is as fast as a new one."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Any

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast
from django.db.models.lookups import Exact
from django.utils import timezone
from django.utils.translation import gettext as _

from audit.events import Action
from audit.models import Event
from cadau.database import release_connection
from cadau.errors import Invalid
from cadau.paging import DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE
from cadau.query import optional_id, whole_number
from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role

_BATCH = 2000


@dataclass(frozen=True)
class EventPage:
    rows: list[Event]
    older: int | None
    """What to pass as `before` for the next page."""


def find_events(actor: Actor, query: Mapping[str, Any]) -> QuerySet[Event]:
    """Newest first, by `actor`, `skill`, `action`, and the days `since` and `until` (both included)."""
    actor.require(Role.ADMIN)
    events = Event.objects.filter(workspace_id=actor.workspace_id).order_by("-created_at", "-id")
    wanted = {name: query[name] for name in ("actor", "action") if query.get(name)}
    if "action" in wanted and wanted["action"] not in Action.values:
        raise Invalid(_("There is no audit action “%(name)s”.") % {"name": wanted["action"]}, field="action")
    if skill_id := optional_id(query, "skill"):
        events = events.filter(skill_id=skill_id)
        # A skill's index is the narrowest. SQLite cannot know that, so a cast hides the others from it.
        events = events.filter(*(Exact(Cast(name, TextField()), value) for name, value in wanted.items()))
    else:
        events = events.filter(**wanted)
    zone = timezone.get_current_timezone()
    if query.get("since"):
        events = events.filter(created_at__gte=datetime.combine(_day(query, "since"), time.min, zone))
    if query.get("until"):
        events = events.filter(created_at__lte=datetime.combine(_day(query, "until"), time.max, zone))
    return events


def page_of_events(actor: Actor, query: Mapping[str, Any]) -> EventPage:
    events = find_events(actor, query)
    size = whole_number(query, "page_size", default=DEFAULT_PAGE_SIZE, most=MAX_PAGE_SIZE)
    if last_id := optional_id(query, "before"):
        last = Event.objects.filter(workspace_id=actor.workspace_id, pk=last_id).first()
        if last is None:
            raise Invalid(_("before must be the id of one of this workspace's events."), field="before")
        events = _older_than(last, events)
    found = list(events[: size + 1])
    return EventPage(found[:size], found[size - 1].pk if len(found) > size else None)


def in_batches(events: QuerySet[Event]) -> Iterator[list[Event]]:
    """Short queries, so that a slow download holds no transaction open."""
    batch = list(events[:_BATCH])
    while batch:
        release_connection()
        yield batch
        batch = list(_older_than(batch[-1], events)[:_BATCH])


def _older_than(last: Event, events: QuerySet[Event]) -> QuerySet[Event]:
    return events.filter(created_at__lte=last.created_at).exclude(created_at=last.created_at, id__gte=last.pk)


def _day(query: Mapping[str, Any], name: str) -> date:
    try:
        # The calendar's first and last days overflow when they are moved to UTC.
        return min(max(date.fromisoformat(query[name]), date(1970, 1, 1)), date(9000, 1, 1))
    except ValueError:
        raise Invalid(_("%(name)s must be a date such as 2030-12-31.") % {"name": name}, field=name) from None
