from hypothesis import given, settings
from hypothesis import strategies as st

from skills.pack.diff import ADDED, REMOVED, SKIPPED, diff_text

lines = st.lists(st.text("ab 发票", max_size=6), max_size=20)


@settings(derandomize=True, deadline=None, database=None)
@given(lines, lines)
def test_the_rows_turn_one_text_into_the_other(before, after):
    rows = diff_text("".join(f"{line}\n" for line in before), "".join(f"{line}\n" for line in after))
    assert bool(rows) == (before != after)
    rebuilt, remaining = [], iter(before)
    for row in rows:
        if row.kind == SKIPPED:
            rebuilt += [next(remaining) for _ in range(row.skipped)]
            continue
        text = "".join(piece.text for piece in row.pieces)
        if row.kind != ADDED:
            assert text == next(remaining) == before[row.old_number - 1]
        if row.kind != REMOVED:
            rebuilt.append(text)
            assert row.new_number == len(rebuilt)
    assert rebuilt + list(remaining) == after


def test_english_changes_by_whole_words():
    removed, added = diff_text("send the invoice today", "send the invoices today")
    assert [[piece.text for piece in row.pieces if piece.changed] for row in (removed, added)] == [
        ["invoice"],
        ["invoices"],
    ]
