"""Rate limits. They live in the database, so every process counts the same calls."""

import math
import time

from django.conf import settings
from django.db import connection
from django.utils.translation import gettext as _

from cadau.errors import Throttled
from cadau.workspaces.access import Actor
from cadau.workspaces.models.spending import Pace

MINUTE = 60
# Written out, because Django takes longer to compile it than the database takes to run it.
_POUR = (
    f"UPDATE {Pace._meta.db_table} SET empty_at = CASE WHEN empty_at > %(now)s THEN empty_at ELSE %(now)s END"
    ' + %(step)s WHERE "key" = %(key)s AND empty_at <= %(latest)s'
)


def count_request(actor: Actor) -> None:
    """Any request made with a token."""
    limit = settings.CADAU_REQUESTS_PER_MINUTE
    if wait := _take("requests", actor, limit):
        message = _("You are over the limit of %(limit)d requests a minute. Try again in %(wait)d s.")
        raise Throttled(message % {"limit": limit, "wait": wait}, retry_after=wait)


def count_model_call(actor: Actor) -> None:
    limit = settings.CADAU_MODEL_CALLS_PER_MINUTE
    if wait := _take("model", actor, limit):
        message = _("You are over the limit of %(limit)d model calls a minute. Try again in %(wait)d s.")
        raise Throttled(message % {"limit": limit, "wait": wait}, retry_after=wait)


def _take(kind: str, actor: Actor, per_minute: int) -> int:
    """Count one call and return 0, or return the seconds until there is room for it.

    The count is the person's rather than the token's, because anyone can make more tokens.
    """
    if not per_minute or actor.user is None:
        return 0
    key, step, now = f"{kind}:{actor.workspace_id}:{actor.user_id}", MINUTE / per_minute, time.time()
    latest = now + MINUTE - step + 0.001  # The millisecond absorbs rounding in the sum of steps.

    def pour() -> int:
        with connection.cursor() as cursor:
            cursor.execute(_POUR, {"key": key, "now": now, "step": step, "latest": latest})
            return cursor.rowcount

    if pour():
        return 0
    pace, _made = Pace.objects.get_or_create(key=key, defaults={"empty_at": now})
    if pace.empty_at <= latest and pour():
        return 0
    return max(1, math.ceil(pace.empty_at - latest))
