"""The chart's geometry. Widths are percentages, so that it fills any screen while its text keeps its size."""

from typing import Any

from django import template
from django.urls import reverse

from cadau.workspaces.access import Actor
from skills.access.health import Fix
from skills.access.insights import DOORS, Day

register = template.Library()

TOP, BASELINE = 44, 204
# The share of the width that a version's label needs on a phone.
LABEL_WIDTH = 0.11
MOST_BARS = 100


@register.inclusion_tag("insights/_chart.html")
def recall_chart(days: list[Day], of_one_skill: bool = False) -> dict[str, Any]:
    weekly = len(days) > MOST_BARS
    spans = _weeks(days) if weekly else days
    ceiling, step = _ceiling(max(span.recalls for span in spans)), 1 / len(spans)
    bars, free_until = [], 1.0 + LABEL_WIDTH
    # From the latest day, so that where labels would collide the newer version keeps its own.
    for index, span in reversed(list(enumerate(spans))):
        middle = (index + 0.5) * step
        height = max(round((BASELINE - TOP) * span.recalls / ceiling), 2) if span.recalls else 0
        labelled = bool(span.version) and middle <= free_until - LABEL_WIDTH
        free_until = middle if labelled else free_until
        across = {"left": middle - 0.5 * step, "x": middle - 0.35 * step, "middle": middle}
        place = {name: _percent(share) for name, share in across.items()} | {"y": BASELINE - height}
        bars.append({"day": span, "height": height, "labelled": labelled, **place})
    return {
        "bars": bars[::-1],
        "step": _percent(step),
        "width": _percent(0.7 * step),
        "levels": [(BASELINE, 0), ((TOP + BASELINE) // 2, ceiling // 2), (TOP, ceiling)],
        "dates": [days[0].date, days[len(days) // 2].date, days[-1].date],
        "weekly": weekly,
        "of_one_skill": of_one_skill,
    }


def _weeks(days: list[Day]) -> list[Day]:
    """Counted back from today, so that the last is whole."""
    weeks = [days[max(end - 7, 0) : end] for end in range(len(days), 0, -7)][::-1]
    return [
        Day(
            week[0].date,
            sum(day.recalls for day in week),
            sum(day.new_versions for day in week),
            max(day.version or 0 for day in week),
        )
        for week in weeks
    ]


def _ceiling(peak: int) -> int:
    """The first round number from the peak up whose half is round too."""
    scale = 10 ** max(len(str(peak)) - 1, 0)
    return next(step * scale for step in (2, 3, 4, 6, 8, 10) if step * scale >= peak and step * scale % 2 == 0)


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
