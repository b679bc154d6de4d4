from collections.abc import Iterator
from contextlib import contextmanager

from django import forms
from django.forms.renderers import TemplatesSetting

from cadau.errors import Conflict, Invalid, Refused, Stale, TooLarge

# The refusals that typing something else can put right.
CORRECTABLE = (Invalid, Conflict, Stale, TooLarge)


class Renderer(TemplatesSetting):
    form_template_name = "ui/form.html"
    field_template_name = "ui/field.html"


class TextField(forms.CharField):
    """Several lines of text, kept as typed. Browsers send every line end as CRLF, whatever was in the box."""

    widget = forms.Textarea

    def to_python(self, value: str | None) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


@contextmanager
def refusals_on(form: forms.BaseForm) -> Iterator[None]:
    """Show an action's refusal on the form, so that the page comes back with what was typed."""
    try:
        yield
    except CORRECTABLE as refusal:
        show_refusal(form, refusal)


def show_refusal(form: forms.BaseForm, refusal: Refused) -> None:
    form.add_error(refusal.field if refusal.field in form.fields else None, str(refusal))
