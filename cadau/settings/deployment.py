"""Where this installation keeps its state and how it is reached."""

import os
from pathlib import Path
from urllib.parse import urlsplit

import dj_database_url
import platformdirs

from cadau.keys import stored_key

CADAU_DATA_DIR = Path(os.environ.get("CADAU_DATA_DIR") or platformdirs.user_data_dir("cadau")).expanduser().resolve()
CADAU_DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
SECRET_KEY = os.environ.get("CADAU_SECRET_KEY") or stored_key(CADAU_DATA_DIR)

if os.environ.get("DATABASE_URL"):
    DATABASES = {"default": dj_database_url.config(engine="cadau.postgresql")}
    # A process has more threads than PostgreSQL allows connections. The short reconnect_timeout stops the pool from
    # backing off for minutes after an outage.
    _POOL = {"min_size": 1, "max_size": int(os.environ.get("CADAU_DATABASE_CONNECTIONS") or 16), "timeout": 10}
    DATABASES["default"].setdefault("OPTIONS", {})["pool"] = _POOL | {"reconnect_timeout": 2}
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": str(CADAU_DATA_DIR / "cadau.sqlite3"),
            "CONN_MAX_AGE": None,
            # Without IMMEDIATE, a transaction that reads and then writes fails at once when another one is writing.
            "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 20, "init_command": "PRAGMA journal_mode=WAL"},
        }
    }

REDIS_URL = os.environ.get("REDIS_URL", "")
_LOCAL_CACHE = {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}
_SHARED_CACHE = {"BACKEND": "django.core.cache.backends.redis.RedisCache", "LOCATION": REDIS_URL}
CACHES = {"default": _SHARED_CACHE if REDIS_URL else _LOCAL_CACHE, "local": _LOCAL_CACHE | {"LOCATION": "local"}}

CADAU_PUBLIC_URL = os.environ.get("CADAU_PUBLIC_URL", "").rstrip("/")
CADAU_MAX_REQUEST_BYTES = int(os.environ.get("CADAU_MAX_REQUEST_BYTES") or 2**30)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if CADAU_PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(CADAU_PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [CADAU_PUBLIC_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = CADAU_PUBLIC_URL.startswith("https:")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"console": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    # Its warnings repeat the path of every refused request, and some paths hold a credential.
    "loggers": {"django.request": {"level": "ERROR"}},
}
