"""Secrets in a column of a Markdown table, a CSV file or pasted spreadsheet cells, whose heading is their label."""

import re
from collections.abc import Iterator

from skills.pack.secret_names import Label, read_label
from skills.pack.secret_values import Candidate, judge_password, judge_token

HEADING_REACH = 500
# Inside a JSON string, line breaks are escaped, and the string's own ends bound the table.
ROW_START = re.compile(r'\n|\\n|": ?"')
ROW = re.compile(r'(?P<cells>(?:[^\n\\"]|\\++[^n\n]|"(?![}\]]))*+)(?:\n|\\++n)?')
CELL_END = re.compile(r'[ *"\\]{0,20}+(?:[|,\t\r\n]|(?<=\\)[rn])')
CELL = re.compile(r'[ *`"\\]*+(?P<value>[^*`"\\\r]*+)(?:[ *`"\r]|\\++r?)*+')
HEADING = re.compile(r"[\w-]++(?: [\w-]++){0,2}")


class Tables:
    def __init__(self, text: str) -> None:
        self.text = text
        self.read_to = 0

    def below(self, label_end: int) -> Iterator[Candidate]:
        """If the label is a cell, the secrets in every labelled column of its table. Each row is read once."""
        text = self.text
        if label_end < self.read_to or not CELL_END.match(text, label_end):
            return
        floor = max(self.read_to, label_end - HEADING_REACH)
        rows = ROW.finditer(text, max((s.end() for s in ROW_START.finditer(text, floor, label_end)), default=floor))
        first = next(rows)
        self.read_to = max(first.end(), label_end)
        separator = max("|\t,", key=first["cells"].count)
        headings = (_value(cell) for cell in first["cells"][: 2 * HEADING_REACH].split(separator))
        labels = [read_label(heading) if HEADING.fullmatch(heading) else None for heading in headings]
        for row in rows if len(labels) > 1 and any(labels) else ():
            if len(cells := row["cells"].split(separator)) != len(labels):
                return
            start, self.read_to = row.span()
            for label, cell in zip(labels, cells, strict=True):
                if label and (certain := _judge(label, value := _value(cell))) is not None:
                    at = start + cell.index(value)
                    yield Candidate(at, at + len(value), label.name, certain)
                start += len(cell) + 1


def _value(cell: str) -> str:
    return plain["value"].rstrip() if (plain := CELL.fullmatch(cell)) else ""


def _judge(label: Label, value: str) -> bool | None:
    if label.kind == "password":
        return judge_password(value, stated=False)
    # A column that is just called Token often lists ids or coins.
    return label.name != "TOKEN" if label.kind == "token" and judge_token(value) else None
