from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache

from cadau.paging import paginate
from cadau.workspaces.access import Actor
from cadau.workspaces.actions.tokens import create_token, revoke_token
from cadau.workspaces.models.token import Scope
from cadau.workspaces.page import go, page
from cadau.workspaces.people import get_token, tokens_for


class TokenForm(forms.Form):
    name = forms.CharField(
        label=_("Name"), max_length=100, widget=forms.TextInput({"placeholder": _("What will use it?")})
    )
    scope = forms.ChoiceField(label=_("Access"), choices=[(scope, scope.label) for scope in (Scope.READ, Scope.WRITE)])
    days = forms.TypedChoiceField(
        label=_("Expires"),
        choices=[(30, _("In 30 days")), (90, _("In 90 days")), (365, _("In a year")), ("", _("Never"))],
        initial=365,
        coerce=int,
        required=False,
    )


@page(methods="GET POST")
@never_cache
def tokens(request: HttpRequest, actor: Actor) -> HttpResponse:
    form, secret = TokenForm(request.POST or None), ""
    if form.is_valid():
        secret = create_token(actor=actor, **form.cleaned_data)[1]
        form = TokenForm()
    context = {"form": form, "secret": secret, "page": paginate(tokens_for(actor), request.GET)}
    return render(request, "settings/tokens.html", {"tab": "tokens", **context})


@page(methods="POST")
def revoke(request: HttpRequest, actor: Actor, token_id: int) -> HttpResponse:
    token = get_token(actor, token_id)
    revoke_token(actor=actor, token=token)
    messages.success(request, _("The token “%(name)s” is revoked.") % {"name": token})
    return go(request, actor, "connect" if request.POST.get("back") == "connect" else "tokens")


urlpatterns = [
    path("settings/tokens", tokens, name="tokens"),
    path("settings/tokens/<int:token_id>/revoke", revoke, name="revoke_token"),
]
