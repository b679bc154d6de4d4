"""What the content rules report."""

from dataclasses import dataclass
from typing import NamedTuple

from cadau.i18n import gettext as _
from cadau.i18n import gettext_noop

LEVELS = ("error", "warning", "info")


class Rule(NamedTuple):
    level: str
    message: str
    fix: str


RULES = {
    "secret": Rule(
        "error",
        gettext_noop("This line holds a secret (%(subject)s)."),
        gettext_noop("Write ${%(subject)s} in its place, and declare that name under permissions.secrets."),
    ),
    "possible-secret": Rule(
        "warning",
        gettext_noop("This line may hold a secret (%(subject)s)."),
        gettext_noop("If the value is real, write ${%(subject)s} in its place."),
    ),
    "hidden-unicode": Rule(
        "warning",
        gettext_noop("This line holds characters that a model reads and people cannot see (%(subject)s)."),
        gettext_noop("Delete them, or type the line again."),
    ),
    "thinking": Rule(
        "warning",
        gettext_noop("A model's thinking block starts here."),
        gettext_noop("Delete the block. To mention the tag, put it in backticks."),
    ),
    "repeated-heading": Rule(
        "warning",
        gettext_noop("The heading “%(subject)s” is used twice."),
        gettext_noop("Merge the two sections, and keep only the rules that still hold."),
    ),
    "empty-trigger": Rule(
        "warning",
        gettext_noop("“%(subject)s” does not say when to use the skill."),
        gettext_noop("Start with phrases that a user would say, then name the scene."),
    ),
    "no-exclusion": Rule(
        "info",
        gettext_noop("The trigger notes do not say when the skill is not applicable."),
        gettext_noop("Add a “Not for:” line that names similar requests it should leave alone."),
    ),
    "missing-section": Rule(
        "info",
        gettext_noop("The handbook lacks these sections: %(subject)s."),
        gettext_noop("Add them as ## headings, so that an agent knows the steps, when it is done and when it failed."),
    ),
    "pasted-chat": Rule(
        "warning",
        gettext_noop("A pasted conversation starts here."),
        gettext_noop("Replace it with the steps that it led to."),
    ),
    "tool-trace": Rule(
        "warning",
        gettext_noop("This is a pasted tool trace (%(subject)s)."),
        gettext_noop("Keep the call that worked as a step, and delete the trace."),
    ),
    "changelog": Rule(
        "warning",
        gettext_noop("“%(subject)s” is change history, which an agent may take for current steps."),
        gettext_noop("Delete it. The skill's versions keep its history."),
    ),
    "pasted-header": Rule(
        "warning",
        gettext_noop("A second header starts here."),
        gettext_noop("Delete it, or make it a skill of its own."),
    ),
    "unreferenced-script": Rule(
        "warning",
        gettext_noop("Nothing in the skill refers to %(subject)s."),
        gettext_noop("Say in the handbook when to run it, or remove it."),
    ),
    "missing-file": Rule(
        "warning",
        gettext_noop("This line refers to %(subject)s, which is not among the skill's files."),
        gettext_noop("Add the file, or correct the path."),
    ),
    "unfilled-template": Rule(
        "warning",
        gettext_noop("“%(subject)s” was never filled in."),
        gettext_noop("Write the missing part, or delete it."),
    ),
    "undeclared-secret": Rule(
        "warning",
        gettext_noop("The secret %(subject)s is used but not declared."),
        gettext_noop("Add %(subject)s to permissions.secrets."),
    ),
}
PARTS = {
    "name": gettext_noop("Name"),
    "description": gettext_noop("Trigger notes"),
    "header": gettext_noop("Header"),
    "body": gettext_noop("Handbook"),
}


@dataclass(frozen=True)
class Finding:
    rule: str
    level: str
    line: int
    """Counted from 1 within the file at `path`, or else within `part`."""
    path: str = ""
    """One of the skill's files. Empty for the skill's own text."""
    subject: str = ""
    part: str = "body"
    """Which of PARTS holds the line when there is no `path`."""

    @property
    def message(self) -> str:
        return _(RULES[self.rule].message) % {"subject": self.subject}

    @property
    def fix(self) -> str:
        return _(RULES[self.rule].fix) % {"subject": self.subject}

    @property
    def place(self) -> str:
        return _("%(where)s, line %(line)s") % {"where": self.path or _(PARTS[self.part]), "line": self.line}
