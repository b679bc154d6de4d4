"""What Cadau adds around django-allauth's pages."""

from collections.abc import Callable
from typing import Any

from allauth.socialaccount.providers.openid_connect import views as oidc
from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.generic import RedirectView
from django.views.i18n import set_language
from requests import RequestException

from cadau.errors import Forbidden, Unavailable
from cadau.workspaces.actions.accounts import remember_language


def choose_language(request: Any) -> HttpResponse:
    language = request.POST.get("language")
    if request.user.is_authenticated and language in dict(settings.LANGUAGES):
        remember_language(request.user, language, chosen=True)
    return set_language(request)


@login_required
def no_password(request: Any) -> HttpResponse:
    """In place of allauth's page: a password of one's own would outlast the company's account."""
    if request.user.has_usable_password():
        return redirect("account_change_password")
    return render(request, "people/no_password.html")


def console_login(request: Any) -> HttpResponse:
    """In place of Django admin's form, which has no rate limit."""
    if request.user.is_authenticated and not request.user.is_staff:
        raise Forbidden(_("Only an operator can do this."))
    return redirect_to_login(request.GET.get("next") or reverse("admin:index"))


def _ask_provider(request: HttpRequest, provider_id: str, view: Callable[..., HttpResponse]) -> HttpResponse:
    """allauth lets a failure to read the provider's configuration escape as a server error."""
    try:
        return view(request, provider_id=provider_id)
    except RequestException:
        raise Unavailable(_("The company sign-in server did not answer as expected. Try again in a moment.")) from None


site_urlpatterns = [
    path("accounts/language", choose_language, name="choose_language"),
    path("accounts/password/set/", no_password),
    path("admin/login/", console_login),
    path("admin/password_change/", RedirectView.as_view(pattern_name="account_change_password")),
    path("accounts/oidc/<provider_id>/login/", _ask_provider, {"view": oidc.login}),
    path("accounts/oidc/<provider_id>/login/callback/", _ask_provider, {"view": oidc.callback}),
    path("accounts/oidc/<provider_id>/logout/", _ask_provider, {"view": oidc.logout}),
]
