"""A skill's document as a form."""

import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from cadau.forms import TextField
from skills.pack.document import PERMISSION_KINDS, Document

BLANK = Document("", "", "")


class SkillForm(forms.Form):
    name = forms.CharField(label=_("Name"))
    description = TextField(
        label=_("Trigger notes"),
        required=False,
        help_text=_("These decide when the skill is recalled. Start with phrases that a user would say, in quotes."),
        widget=forms.Textarea(
            {
                "rows": 3,
                "placeholder": _(
                    'Applicable: "book this invoice", "read this receipt"; the user uploads an invoice.\n'
                    "Not applicable: issuing an invoice."
                ),
            }
        ),
    )
    body_markdown = TextField(
        label=_("Handbook"),
        required=False,
        strip=False,
        widget=forms.Textarea({"class": "source", "aria-label": _("Handbook"), "placeholder": "Markdown"}),
    )
    tools = forms.CharField(label=_("Tools"), required=False, help_text=_("Such as http_request, separated by commas."))
    secrets = forms.CharField(label=_("Secrets"), required=False, help_text=_("Their names only, never their values."))
    reason = forms.CharField(label=_("What changed, and why (optional)"), required=False)

    @staticmethod
    def values_of(document: Document) -> dict[str, Any]:
        names = {kind: ", ".join(document.permissions.get(kind, [])) for kind in PERMISSION_KINDS}
        return {"name": document.name, "description": document.description, "body_markdown": document.body, **names}

    def document(self, base: Document = BLANK) -> Document:
        """What was typed, valid or not, with the header keys of `base` that the form does not show."""
        self.is_valid()
        typed = self.cleaned_data
        names = {kind: _names(typed.get(kind, ""), base.permissions.get(kind, [])) for kind in PERMISSION_KINDS}
        permissions = {kind: found for kind, found in names.items() if found}
        name, description, body = (typed.get(field, "") for field in ("name", "description", "body_markdown"))
        return Document(name, description, body, permissions, base.extra)


def _names(typed: str, known: list[str]) -> list[str]:
    """Split at commas, but not at one inside a name that the skill already has, such as `Bash(ls, cat)`."""
    name = "|".join([*(re.escape(name) for name in known if re.search("[,，、]", name)), r"[^,，、\s][^,，、]*"])
    return list(dict.fromkeys(found.strip() for found in re.findall(name, typed)))


class TaskCardForm(forms.Form):
    says = forms.CharField(label=_("What does the user say, and when?"), required=False)
    brings = forms.CharField(label=_("What do they bring?"), required=False)
    done = forms.CharField(label=_("What counts as done?"), required=False)
    stops = forms.CharField(label=_("When should it stop, or not apply?"), required=False)
