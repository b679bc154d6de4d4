"""Sign-in, mail and company sign-in. `docs/workspaces.md` describes the variables."""

import ipaddress
import os

from cadau.environment import number, text
from cadau.errors import Invalid
from cadau.settings.deployment import CADAU_PUBLIC_URL


def _listed(name: str) -> list[str]:
    return text(name).replace(",", " ").lower().split()


AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
LOGIN_URL = ACCOUNT_LOGOUT_REDIRECT_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
PASSWORD_RESET_TIMEOUT = 24 * 3600
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
]

try:
    CADAU_TRUSTED_PROXIES = [
        ipaddress.ip_network(network, strict=False)
        for network in ["127.0.0.0/8", "::1", *_listed("CADAU_TRUSTED_PROXIES")]
    ]
except ValueError as fault:
    raise Invalid(f"CADAU_TRUSTED_PROXIES: {fault}") from None

EMAIL_HOST = text("CADAU_MAIL_HOST")
_SECURITY = text("CADAU_MAIL_SECURITY").lower() or "starttls"
_USUAL_PORTS = {"starttls": 587, "ssl": 465, "none": 25}
if _SECURITY not in _USUAL_PORTS:
    raise Invalid("CADAU_MAIL_SECURITY must be starttls, ssl or none.")
EMAIL_PORT = number("CADAU_MAIL_PORT", _USUAL_PORTS[_SECURITY], least=1)
EMAIL_USE_TLS, EMAIL_USE_SSL = _SECURITY == "starttls", _SECURITY == "ssl"
EMAIL_HOST_USER = text("CADAU_MAIL_USER")
EMAIL_HOST_PASSWORD = os.environ.get("CADAU_MAIL_PASSWORD", "")
EMAIL_TIMEOUT = 15
DEFAULT_FROM_EMAIL = text("CADAU_MAIL_FROM") or EMAIL_HOST_USER or "cadau@localhost"

ACCOUNT_ADAPTER = "cadau.workspaces.sign_in.Accounts"
ACCOUNT_CHANGE_EMAIL = True
ACCOUNT_DEFAULT_HTTP_PROTOCOL = "https" if CADAU_PUBLIC_URL.startswith("https:") else "http"
ACCOUNT_EMAIL_SUBJECT_PREFIX = "[Cadau] "
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
# An office shares one address, so the limits for an address are wider than allauth's. The one for an account is not.
ACCOUNT_RATE_LIMITS = {"login": "120/m/ip", "login_failed": "30/m/ip,5/5m/key"}
ACCOUNT_REAUTHENTICATION_REQUIRED = True
ACCOUNT_SESSION_REMEMBER = True

SOCIALACCOUNT_ADAPTER = "cadau.workspaces.sign_in.CompanyAccounts"
CADAU_OIDC_DOMAINS = [domain.lstrip("@") for domain in _listed("CADAU_OIDC_DOMAINS")]
CADAU_OIDC_WORKSPACE = text("CADAU_OIDC_WORKSPACE")
if _ISSUER := text("CADAU_OIDC_URL").rstrip("/"):
    if not text("CADAU_OIDC_CLIENT_ID"):
        raise Invalid("CADAU_OIDC_URL needs CADAU_OIDC_CLIENT_ID.")
    _COMPANY = {
        "provider_id": "company",
        "name": text("CADAU_OIDC_NAME") or "SSO",
        "client_id": text("CADAU_OIDC_CLIENT_ID"),
        "secret": text("CADAU_OIDC_CLIENT_SECRET"),
        "settings": {"server_url": _ISSUER, "oauth_pkce_enabled": True},
    }
    SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [_COMPANY]}}
