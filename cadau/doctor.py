"""Checks of an installation. They change nothing, and each finding says how to fix it."""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db import Error, connection
from django.utils import timezone
from django.utils.module_loading import import_string

from cadau.errors import ModelFailed, Refused
from cadau.health import redis_fault
from cadau.installation import check_key, pending_migrations
from cadau.jobs.models import Job, Status
from cadau.llm import chat, embed
from cadau.workspaces.endpoints import chat_endpoint, embedding_endpoint
from cadau.workspaces.models.installation import Installation

_LOW_SPACE = 2**29
_MODEL_SECONDS = 60


@dataclass(frozen=True)
class Finding:
    level: str
    text: str
    fix: str = ""


def examine() -> Iterator[tuple[str, Finding]]:
    yield "disk", _disk()
    yield "database", (database := _database())
    readable = database.level == "ok"
    yield "secret key", (key := _given(readable, _key))
    yield "broker", _broker()
    yield "jobs", _given(readable, _jobs)
    # The model's settings may be in the database, encrypted.
    yield "model", _given(key.level in ("ok", "note"), _model)
    yield "embeddings", _given(key.level in ("ok", "note"), _embeddings)
    yield "sandbox", _sandbox()
    yield "address", _address()


def _given(possible: bool, check: Callable[[], Finding]) -> Finding:
    return check() if possible else Finding("skip", "Not checked until the database and its key are in order.")


def _disk() -> Finding:
    free = shutil.disk_usage(settings.CADAU_DATA_DIR).free
    text = f"{settings.CADAU_DATA_DIR} has {free / 1e9:.1f} GB free."
    if free < _LOW_SPACE:
        return Finding("FAIL", text, "Free some space, or move the folder and set CADAU_DATA_DIR.")
    return Finding("ok", text)


def _database() -> Finding:
    name = f"{connection.display_name} database {connection.settings_dict['NAME']}"
    try:
        if fault := _sqlite_fault() if connection.vendor == "sqlite" else _postgresql_fault():
            return fault
        pending = pending_migrations()
    except Refused as refusal:
        return Finding("FAIL", f"The {name} is too new.", str(refusal))
    except Error as error:
        return Finding("FAIL", f"The {name} cannot be read: {error}.", "Check its permissions, or `cadau restore`.")
    if pending:
        return Finding("note", f"The {name} is new, or from an older Cadau.", "`cadau serve` migrates it.")
    return Finding("ok", f"The {name} is up to date.")


def _sqlite_fault() -> Finding | None:
    with connection.cursor() as cursor:
        verdict = cursor.execute("PRAGMA quick_check(1)").fetchone()[0]
    fix = "Move it aside and `cadau restore` a backup."
    return None if verdict == "ok" else Finding("FAIL", f"The SQLite file is damaged: {verdict}", fix)


def _postgresql_fault() -> Finding | None:
    try:
        with connection.cursor() as cursor:
            encoding = cursor.execute("SHOW server_encoding").fetchone()[0]
    except Error as error:
        fix = "Start PostgreSQL, or correct the host, user, password and name in DATABASE_URL."
        return Finding("FAIL", f"PostgreSQL: {' '.join(str(error).split())}", fix)
    fix = "Make it with `createdb --encoding UTF8 --template template0 NAME`."
    return None if encoding == "UTF8" else Finding("FAIL", f"The database's encoding is {encoding}.", fix)


def _key() -> Finding:
    try:
        check_key((Installation.objects.first() or Installation()).key_fingerprint)
    except Refused as refusal:
        return Finding("FAIL", "It does not match the database.", str(refusal))
    if len(settings.SECRET_KEY) < 50:
        fix = "A new installation should use 50 random characters or more, as `openssl rand -hex 32` prints."
        return Finding("note", "It matches the database, but is short.", fix)
    return Finding("ok", "It matches the database.")


def _broker() -> Finding:
    if not settings.REDIS_URL:
        return Finding("ok", "There is no Redis, which one process does not need.")
    if fault := redis_fault():
        return Finding("FAIL", f"Redis: {fault}", "Start Redis, or correct REDIS_URL. Jobs still run meanwhile.")
    return Finding("ok", "Redis answers.")


def _jobs() -> Finding:
    now = timezone.now()
    waiting = Job.objects.filter(status=Status.QUEUED).count()
    stuck = Job.objects.filter(finished_at=None, created_at__lt=now - timedelta(minutes=1))
    if stuck.exists() and not Job.objects.filter(due_at__gt=now - timedelta(seconds=30), attempt__gt=0).exists():
        return Finding("FAIL", "Jobs are waiting and no worker takes them.", "Start `cadau serve` or `cadau worker`.")
    failed = Job.objects.filter(status=Status.FAILED, finished_at__gt=now - timedelta(days=1)).count()
    text = f"{waiting} waiting, {failed} failed in the last day."
    return Finding("note", text, "See why, and retry them, under Jobs at /admin/.") if failed else Finding("ok", text)


def _model() -> Finding:
    fix = "Set CADAU_MODEL, CADAU_MODEL_URL and CADAU_MODEL_KEY, or use the Model page in Settings."
    if not (endpoint := chat_endpoint()):
        return Finding("note", "None is set: deposits are drafted by rules, and agents do not chat.", fix)
    question = [{"role": "user", "content": "Reply with the word OK."}]
    return _answers(endpoint.model, lambda: chat(endpoint, question, seconds=_MODEL_SECONDS), fix)


def _embeddings() -> Finding:
    if not (endpoint := embedding_endpoint()):
        return Finding("ok", "None is set: recall goes by words.")
    fix = "Correct CADAU_EMBEDDING_MODEL, CADAU_EMBEDDING_URL and CADAU_EMBEDDING_KEY, or the Model page in Settings."
    return _answers(endpoint.model, lambda: embed(endpoint, ["OK"], seconds=_MODEL_SECONDS), fix)


def _answers(model: str, ask: Callable[[], object], fix: str) -> Finding:
    try:
        ask()
    except ModelFailed as failure:
        return Finding("FAIL", f"{model}: {failure}", fix)
    return Finding("ok", f"{model} answers.")


def _sandbox() -> Finding:
    if cause := import_string(settings.CADAU_SANDBOX_CHECK)():
        return Finding("note", cause, "To run skills' scripts, install bubblewrap and allow user namespaces.")
    return Finding("ok", "Scripts can run.")


def _address() -> Finding:
    url = settings.CADAU_PUBLIC_URL
    if url.startswith("https:"):
        return Finding("ok", f"{url}, with secure cookies.")
    text = f"{url} sends passwords and tokens unencrypted." if url else "Cadau answers on this machine only."
    return Finding("note", text, "For a team, put an HTTPS proxy in front and set CADAU_PUBLIC_URL to its address.")
