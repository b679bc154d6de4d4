"""How django-allauth behaves in Cadau."""

import logging
from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import get_language_from_request
from django.utils.translation import gettext as _

from cadau.errors import Conflict
from cadau.workspaces.actions.accounts import note_company_account, remember_language
from cadau.workspaces.actions.invitations import accept_invitation
from cadau.workspaces.links import absolute_url
from cadau.workspaces.mail import mailing
from cadau.workspaces.people import live_invitation
from cadau.workspaces.visitor import client_address

logger = logging.getLogger(__name__)

# The session's key for the invitation that the visitor last opened.
INVITATION = "invitation"
_OBVIOUS_MESSAGES = ("account/messages/logged_in.txt", "account/messages/logged_out.txt")


class Accounts(DefaultAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def get_client_ip(self, request: HttpRequest) -> str:
        return client_address(request)

    def post_login(self, request: HttpRequest, user: User, **options: Any) -> HttpResponse:
        response = super().post_login(request, user, **options)
        cookie = settings.LANGUAGE_COOKIE_NAME
        preference = remember_language(user, get_language_from_request(request), chosen=cookie in request.COOKIES)
        if preference.chosen:
            age, secure = settings.LANGUAGE_COOKIE_AGE, settings.LANGUAGE_COOKIE_SECURE
            response.set_cookie(cookie, preference.language, max_age=age, secure=secure)
        return response

    def add_message(
        self, request: HttpRequest, level: int, message_template: Any = None, *args: Any, **kw: Any
    ) -> None:
        if message_template not in _OBVIOUS_MESSAGES:
            super().add_message(request, level, message_template, *args, **kw)

    def is_reauthentication_required(self, **which: Any) -> bool:
        return super().is_reauthentication_required(**which) and self.request.user.has_usable_password()

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        with mailing():
            super().send_mail(template_prefix, email, context)

    def send_password_reset_mail(self, user: User, email: str, context: dict[str, Any]) -> None:
        # Not to an address that is still to be confirmed. And a password for someone who has none would let them
        # back in after the company has closed their account.
        if email.lower() == user.email.lower() and user.has_usable_password():
            super().send_password_reset_mail(user, email, context)

    def get_reset_password_from_key_url(self, key: str) -> str:
        return self._public(super().get_reset_password_from_key_url(key))

    def get_email_confirmation_url(self, request: HttpRequest, emailconfirmation: Any) -> str:
        return self._public(super().get_email_confirmation_url(request, emailconfirmation))

    def _public(self, url: str) -> str:
        """A mailed link must not follow the Host header, which the sender of the request chose."""
        return absolute_url(urlsplit(url).path, self.request)


class CompanyAccounts(DefaultSocialAccountAdapter):
    """The provider says who someone is. Only an invitation or a listed domain makes them an account."""

    def is_open_for_signup(self, request: HttpRequest, sociallogin: SocialLogin) -> bool:
        if not (_is_invited(request) or _is_colleague(sociallogin)):
            return False
        email = sociallogin.user.email
        if email and User.objects.filter(email__iexact=email).exists():
            # Joining the two by address would hand the account to whoever can claim that address.
            raise Conflict(_("An account with your address exists. Sign in with its password, and connect it there."))
        return True

    def on_authentication_error(
        self, request: HttpRequest, provider: Any, error: Any = None, exception: Any = None, extra_context: Any = None
    ) -> None:
        logger.warning("Company sign-in failed: %r", exception or request.GET.get("error", "unknown or expired state"))

    @transaction.atomic
    def save_user(self, request: HttpRequest, sociallogin: SocialLogin, form: Any = None) -> User:
        user = super().save_user(request, sociallogin, form)
        invited = _is_invited(request)
        note_company_account(user, join=not invited)
        if invited:
            slug = accept_invitation(user=user, key=request.session.pop(INVITATION)).slug
            sociallogin.state["next"] = reverse("workspace", args=[slug])
        return user


def _is_invited(request: HttpRequest) -> bool:
    return live_invitation(request.session.get(INVITATION, "")) is not None


def _is_colleague(sociallogin: SocialLogin) -> bool:
    domains = {address.email.rpartition("@")[2].lower() for address in sociallogin.email_addresses if address.verified}
    return not domains.isdisjoint(settings.CADAU_OIDC_DOMAINS)
