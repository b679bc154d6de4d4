from functools import lru_cache

from django import template
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import ngettext

from skills.pack import diff
from skills.pack.trigger_notes import split_notes

register = template.Library()
register.filter("trigger_notes", split_notes)

_MARKS = {diff.SAME: ("", ""), diff.REMOVED: ("−", "del"), diff.ADDED: ("+", "ins")}


@register.filter
@lru_cache(maxsize=1024)
def applicable_line(description: str) -> str:
    return split_notes(description).applicable[:240]


@register.filter
def diff_rows(rows: list[diff.Row]) -> SafeString:
    """Built here because a template takes seconds over the thousands of rows of a large skill."""
    return mark_safe("".join(map(_row, rows)))


def _row(row: diff.Row) -> str:
    if row.kind == diff.SKIPPED:
        text = ngettext("%(count)d unchanged line", "%(count)d unchanged lines", row.skipped) % {"count": row.skipped}
        return f'<tr class="skipped"><td colspan="4">{escape(text)}</td></tr>'
    sign, tag = _MARKS[row.kind]
    text = "".join(f"<{tag}>{escape(p.text)}</{tag}>" if p.changed else escape(p.text) for p in row.pieces)
    numbers = "".join(f'<td class="number">{number or ""}</td>' for number in (row.old_number, row.new_number))
    return f'<tr class="{row.kind}">{numbers}<td class="sign">{sign}</td><td>{text}</td></tr>'
