"""What Cadau adds around django-allauth's pages."""

from collections.abc import Callable
from typing import Any

from allauth.socialaccount.providers.openid_connect import views as oidc
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.utils.translation import gettext as _
from django.views.i18n import set_language
from requests import RequestException

from cadau.errors import Unavailable
from cadau.workspaces.actions.accounts import remember_language


def choose_language(request: Any) -> HttpResponse:
    language = request.POST.get("language")
    if request.user.is_authenticated and language in dict(settings.LANGUAGES):
        remember_language(request.user, language)
    return set_language(request)


def _ask_provider(request: HttpRequest, provider_id: str, view: Callable[..., HttpResponse]) -> HttpResponse:
    """allauth lets a failure to read the provider's configuration escape as a server error."""
    try:
        return view(request, provider_id=provider_id)
    except RequestException:
        raise Unavailable(_("The company sign-in server did not answer as expected. Try again in a moment.")) from None


site_urlpatterns = [
    path("accounts/language", choose_language, name="choose_language"),
    path("accounts/oidc/<provider_id>/login/", _ask_provider, {"view": oidc.login}),
    path("accounts/oidc/<provider_id>/login/callback/", _ask_provider, {"view": oidc.callback}),
    path("accounts/oidc/<provider_id>/logout/", _ask_provider, {"view": oidc.logout}),
]
