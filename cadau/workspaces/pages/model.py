"""The operator's page for the model servers. It sits in a workspace's settings, but holds for them all."""

import json
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.contrib import messages
from django.core.validators import RegexValidator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache

from cadau.forms import refusals_on
from cadau.workspaces.access import Actor
from cadau.workspaces.actions.model_settings import save_model_settings, try_model_settings
from cadau.workspaces.endpoints import from_environment
from cadau.workspaces.models.installation import Installation
from cadau.workspaces.operators import SiteActor
from cadau.workspaces.page import go, page

# A key travels in an HTTP header, which takes only visible ASCII.
_HEADER_SAFE = RegexValidator(r"\A[!-~]+\Z", _("A key has no spaces or non-ASCII characters. Copy it again."))


def _server_url(url: str) -> None:
    # Django's URLField refuses the one-word host names that containers have.
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise forms.ValidationError(_("Give a full address that starts with http:// or https://."))
    if parts.username or parts.password:
        raise forms.ValidationError(_("Put the key in its own field, not in the address."))


def _name_field() -> forms.Field:
    return forms.CharField(label=_("Model name"), max_length=200, required=False)


def _url_field(help_text: Any) -> forms.Field:
    return forms.CharField(
        label=_("Server URL"), max_length=500, required=False, validators=[_server_url], help_text=help_text
    )


def _key_field() -> forms.Field:
    widget = forms.PasswordInput({"autocomplete": "new-password"})
    return forms.CharField(label=_("API key"), required=False, validators=[_HEADER_SAFE], widget=widget)


class ObjectField(forms.JSONField):
    def prepare_value(self, value: Any) -> str:
        return super().prepare_value(value) if value else ""


class ModelForm(forms.Form):
    model = _name_field()
    model_url = _url_field(_("Any OpenAI-compatible server, such as http://localhost:11434/v1."))
    model_key = _key_field()
    model_forget = forms.BooleanField(label=_("Remove the stored key"), required=False)
    model_extra_body = ObjectField(
        label=_("Extra request fields (optional)"),
        required=False,
        help_text=_('A JSON object that joins every request, such as {"enable_thinking": false}.'),
        widget=forms.Textarea({"rows": 2, "class": "mono"}),
    )
    embedding_model = _name_field()
    embedding_url = _url_field(_("Leave it empty to use the chat model's server and key."))
    embedding_key = _key_field()
    embedding_forget = forms.BooleanField(label=_("Remove the stored key"), required=False)

    def __init__(self, data: Any, stored: Installation) -> None:
        super().__init__(data, initial={name: getattr(stored, name, None) or None for name in self.base_fields})
        self.environment = {kind: from_environment(f"CADAU_{kind.upper()}") for kind in ("model", "embedding")}
        for kind, fixed in self.environment.items():
            if getattr(stored, f"sealed_{kind}_key"):
                self.fields[f"{kind}_key"].widget.attrs["placeholder"] = _("Stored. Leave this empty to keep it.")
            else:
                del self.fields[f"{kind}_forget"]
            for field in self.part(kind) if fixed else []:
                del self.fields[field.name]

    def part(self, kind: str) -> list[forms.BoundField]:
        return [self[name] for name in self.fields if name.startswith(kind)]

    def clean_model_extra_body(self) -> dict[str, Any]:
        extra = self.cleaned_data["model_extra_body"] or {}
        text = json.dumps(extra)
        # Python reads NaN and NUL, but the databases' JSON does not.
        if not isinstance(extra, dict) or "\\u0000" in text or json.loads(text, parse_constant=str) != extra:
            raise forms.ValidationError(_("Give a JSON object, in braces."))
        return extra

    def clean(self) -> None:
        typed = self.cleaned_data
        for given, needed in [("model", "model_url"), ("model_url", "model"), ("embedding_url", "embedding_model")]:
            if typed.get(given) and typed.get(needed) == "":
                self.add_error(needed, forms.Field.default_error_messages["required"])

    def wanted(self) -> dict[str, Any]:
        typed = dict(self.cleaned_data)
        for kind in self.environment:
            if not typed.pop(f"{kind}_forget", False) and not typed.get(f"{kind}_key"):
                typed.pop(f"{kind}_key", None)
        return typed


@page(methods="GET POST")
@never_cache
def model_settings(request: HttpRequest, actor: Actor) -> HttpResponse:
    operator = SiteActor(actor.user, actor.door)
    operator.require_operator()
    form = ModelForm(request.POST if request.method == "POST" else None, Installation.load())
    testing, trials = "test" in request.POST, None
    if form.is_valid():
        with refusals_on(form):
            if testing:
                trials = try_model_settings(actor=operator, **form.wanted())
            else:
                save_model_settings(actor=operator, **form.wanted())
                messages.success(request, _("The settings are saved."))
                return go(request, actor, "model_settings")
    if testing:
        return render(request, "settings/_trials.html", {"form": form, "trials": trials})
    parts = {kind: form.part(kind) for kind in form.environment}
    return render(request, "settings/model.html", {"tab": "model_settings", "form": form, "parts": parts})


urlpatterns = [path("settings/model", model_settings, name="model_settings")]
