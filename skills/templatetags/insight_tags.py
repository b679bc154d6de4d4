"""The chart's geometry. Widths are percentages, so that it fills any screen while its text keeps its size."""

from typing import Any

from django import template
from django.urls import reverse

from cadau.workspaces.access import Actor
from skills.access.health import Fix
from skills.access.insights import DOORS, Day

register = template.Library()

TOP, BASELINE = 28, 168
# The share of the width that a version's label needs on a phone.
LABEL_WIDTH = 0.11


@register.inclusion_tag("insights/_chart.html")
def recall_chart(days: list[Day], of_one_skill: bool = False) -> dict[str, Any]:
    ceiling, step = _ceiling(max(day.recalls for day in days)), 1 / len(days)
    bars, free_until = [], 1.0 + LABEL_WIDTH
    # From the latest day, so that where labels would collide the newer version keeps its own.
    for index, day in reversed(list(enumerate(days))):
        middle = (index + 0.5) * step
        height = max(round((BASELINE - TOP) * day.recalls / ceiling), 2) if day.recalls else 0
        labelled = of_one_skill and bool(day.versions) and middle <= free_until - LABEL_WIDTH
        free_until = middle if labelled else free_until
        place = {"x": _percent(middle - 0.35 * step), "middle": _percent(middle), "y": BASELINE - height}
        bars.append({"day": day, "height": height, "labelled": labelled, **place})
    return {
        "bars": bars,
        "width": _percent(0.7 * step),
        "levels": [(BASELINE, 0), ((TOP + BASELINE) // 2, ceiling // 2), (TOP, ceiling)],
        "dates": [days[0].date, days[len(days) // 2].date, days[-1].date],
        "of_one_skill": of_one_skill,
    }


def _ceiling(peak: int) -> int:
    """The first round number from the peak up whose half is round too."""
    scale = 10 ** max(len(str(peak)) - 1, 0)
    return next(step * scale for step in (2, 4, 6, 8, 10) if step * scale >= peak)


def _percent(share: float) -> str:
    return f"{share:.2%}"


@register.filter
def door_label(door: str) -> str:
    return str(DOORS.get(door, door))  # type: ignore[call-overload]


@register.filter
def fix_url(fix: Fix, actor: Actor) -> str:
    """Empty when the reader may not apply the fix."""
    if not actor.has(fix.role):
        return ""
    return reverse(fix.page, args=[actor.workspace.slug, *fix.arguments]) + fix.anchor
