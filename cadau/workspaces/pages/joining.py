"""The two links that make an account: the set-up link and an invitation."""

from typing import Any

from allauth.account.utils import perform_login
from django import forms
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache

from cadau.forms import refusals_on
from cadau.workspaces.actions.invitations import accept_invitation, join_as_newcomer
from cadau.workspaces.actions.setup import require_setup_key, set_up
from cadau.workspaces.mail import can_mail
from cadau.workspaces.people import invitation_for
from cadau.workspaces.sign_in import INVITATION

_NEW_PASSWORD = forms.PasswordInput({"autocomplete": "new-password"}, render_value=True)


class AccountForm(forms.Form):
    username = forms.CharField(
        label=_("Username"),
        max_length=150,
        validators=[User.username_validator],
        widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none", "autofocus": True}),
    )
    email = forms.EmailField(
        label=_("Email (optional)"), required=False, help_text=_("For notices, and for a forgotten password.")
    )
    password1 = forms.CharField(label=_("Password"), help_text=_("At least 10 characters."), widget=_NEW_PASSWORD)
    password2 = forms.CharField(label=_("Password again"), widget=_NEW_PASSWORD)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if not can_mail():
            del self.fields["email"]

    def clean_password1(self) -> str:
        validate_password(self.cleaned_data["password1"], User(username=self.cleaned_data.get("username", "")))
        return self.cleaned_data["password1"]

    def clean_password2(self) -> None:
        if self.cleaned_data.get("password1") not in (None, self.cleaned_data["password2"]):
            raise forms.ValidationError(_("The two passwords differ."))

    def account(self) -> dict[str, str]:
        typed = self.cleaned_data
        hashed = make_password(typed["password1"])
        return {"username": typed["username"], "email": typed.get("email", ""), "password_hash": hashed}


class SetupForm(AccountForm):
    workspace_name = forms.CharField(
        label=_("Workspace name"), max_length=100, help_text=_("Your team's name will do. You can change it later.")
    )


@never_cache
def setup(request: Any, key: str) -> HttpResponse:
    require_setup_key(key)
    form = SetupForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            user = set_up(key=key, workspace_name=form.cleaned_data["workspace_name"], **form.account())
            return perform_login(request, user)
    return render(request, "people/setup.html", {"form": form})


@never_cache
def join(request: Any, key: str) -> HttpResponse:
    invitation = invitation_for(key)
    if request.user.is_authenticated:
        if request.method == "POST":
            return redirect("workspace", accept_invitation(user=request.user, key=key).slug)
        return render(request, "people/join.html", {"invitation": invitation})
    request.session[INVITATION] = key
    address = invitation.invitee if "@" in invitation.invitee else ""
    form = AccountForm(request.POST or None, initial={"email": address})
    if form.is_valid():
        with refusals_on(form):
            user = join_as_newcomer(key=key, **form.account())
            del request.session[INVITATION]
            return perform_login(request, user)
    return render(request, "people/join.html", {"invitation": invitation, "form": form})


site_urlpatterns = [path("setup/<key>", setup, name="setup"), path("join/<key>", join, name="join")]
