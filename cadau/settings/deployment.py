"""Where this installation keeps its state and how it is reached."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
import platformdirs

from cadau.environment import number, text
from cadau.errors import Invalid
from cadau.keys import stored_key


def _postgresql(url: str) -> dict[str, Any]:
    wrong = Invalid("DATABASE_URL must look like postgres://USER:PASSWORD@HOST:5432/NAME, percent-encoded.")
    try:
        database = dict[str, Any](dj_database_url.parse(url))
    except ValueError:
        raise wrong from None
    if database["ENGINE"] != "django.db.backends.postgresql" or not database["NAME"]:
        raise wrong
    # A process has more threads than PostgreSQL allows connections. The short reconnect_timeout stops the pool from
    # backing off for minutes after an outage.
    size = number("CADAU_DATABASE_CONNECTIONS", 16, least=2)
    pool = {"min_size": 1, "max_size": size, "timeout": 10, "reconnect_timeout": 2}
    options = {"connect_timeout": 5, "pool": pool} | database.get("OPTIONS", {})
    return database | {"ENGINE": "cadau.postgresql", "OPTIONS": options}


def _sqlite(path: Path) -> dict[str, Any]:
    # Without IMMEDIATE, a transaction that reads and then writes fails at once when another one is writing.
    options = {"transaction_mode": "IMMEDIATE", "timeout": 20, "init_command": "PRAGMA journal_mode=WAL"}
    return {"ENGINE": "django.db.backends.sqlite3", "NAME": str(path), "CONN_MAX_AGE": None, "OPTIONS": options}


def _origin(url: str) -> str:
    """The public URL as a browser writes it in the Origin header."""
    wrong = Invalid("CADAU_PUBLIC_URL must look like https://cadau.example.com, with no path.")
    try:
        parts = urlsplit(url)
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        raise wrong from None
    default_port = {"http": 80, "https": 443}.get(parts.scheme)
    if not default_port or not host or parts.path.strip("/") or parts.query or parts.username:
        raise wrong
    host = f"[{host}]" if ":" in host else host
    return f"{parts.scheme}://{host}" + ("" if port in (None, default_port) else f":{port}")


CADAU_DATA_DIR = Path(text("CADAU_DATA_DIR") or platformdirs.user_data_dir("cadau")).expanduser().resolve()
CADAU_KEY_IS_STORED = not text("CADAU_SECRET_KEY")
try:
    CADAU_DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    SECRET_KEY = text("CADAU_SECRET_KEY") or stored_key(CADAU_DATA_DIR)
except OSError as error:
    raise Invalid(f"Cannot use the data folder {CADAU_DATA_DIR}: {error.strerror}. Check CADAU_DATA_DIR.") from None

_DATABASE_URL = text("DATABASE_URL")
DATABASES = {"default": _postgresql(_DATABASE_URL) if _DATABASE_URL else _sqlite(CADAU_DATA_DIR / "cadau.sqlite3")}

REDIS_URL = text("REDIS_URL")
if REDIS_URL and not re.fullmatch(r"rediss?://([^/?#]*@)?([\w.-]+|\[[\da-fA-F:]+\])(:\d+)?(/\d*)?(\?.*)?", REDIS_URL):
    raise Invalid("REDIS_URL must look like redis://:PASSWORD@HOST:6379/0, percent-encoded, or rediss:// for TLS.")
_LOCAL_CACHE = {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 20_000}}
_SHARED_CACHE = _LOCAL_CACHE | {"BACKEND": "cadau.cache.SharedCache", "LOCATION": REDIS_URL, "KEY_PREFIX": "cadau"}
CACHES = {
    "default": _SHARED_CACHE if REDIS_URL else _LOCAL_CACHE,
    "local": {"BACKEND": _LOCAL_CACHE["BACKEND"], "LOCATION": "local"},
}

CADAU_PUBLIC_URL = text("CADAU_PUBLIC_URL") and _origin(text("CADAU_PUBLIC_URL"))
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *text("CADAU_EXTRA_HOSTS").replace(",", " ").split()]
if CADAU_PUBLIC_URL:
    _PUBLIC = urlsplit(CADAU_PUBLIC_URL)
    ALLOWED_HOSTS.append(_PUBLIC.netloc.removesuffix(f":{_PUBLIC.port}"))
    CSRF_TRUSTED_ORIGINS = [CADAU_PUBLIC_URL]
if CADAU_PUBLIC_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = _PUBLIC.netloc
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_HSTS_SECONDS = 180 * 24 * 3600
    # HSTS for subdomains and the browsers' preload list bind other sites, so they are not Cadau's to decide.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

CADAU_MAX_REQUEST_BYTES = number("CADAU_MAX_REQUEST_BYTES", 2**30, least=2**20)
CADAU_KEEP_JOBS_DAYS = number("CADAU_KEEP_JOBS_DAYS", 30)
CADAU_KEEP_USAGE_DAYS = number("CADAU_KEEP_USAGE_DAYS", 400)

_LEVEL = text("CADAU_LOG_LEVEL").upper() or "INFO"
if _LEVEL not in ("DEBUG", "INFO", "WARNING", "ERROR"):
    raise Invalid("CADAU_LOG_LEVEL must be debug, info, warning or error.")
LOGGING: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"()": "cadau.logs.Formatter", "details": text("CADAU_LOG_DETAILS") == "1"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        **{package: {"level": _LEVEL} for package in ("cadau", "skills", "conversations")},
        # Django's defaults would also mail tracebacks to ADMINS.
        "django": {"handlers": [], "level": "WARNING"},
        # `cadau.requests` already has a line for each refusal.
        "django.request": {"level": "ERROR", "filters": [lambda record: bool(record.exc_info)]},
    },
}
