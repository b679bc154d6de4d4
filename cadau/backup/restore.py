"""Replacing the installation's data with a backup's, in one transaction, so that a failure changes nothing."""

import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone
from tqdm import tqdm

from cadau import keys
from cadau.backup import tables
from cadau.backup.save import FORMAT, KEY, MANIFEST
from cadau.errors import Conflict, Invalid
from cadau.installation import is_in_use, migrate, starting_alone

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, StopIteration, KeyError, ValueError, TypeError, ValidationError)


def restore(path: Path, *, replace: bool) -> dict[str, Any]:
    """Returns the backup's manifest. One from an older Cadau is loaded as it was, then migrated."""
    with starting_alone():
        try:
            with zipfile.ZipFile(path) as archive:
                manifest = _read_manifest(archive)
                key = _key_to_install(archive, manifest)
                if not replace and is_in_use():
                    raise Conflict("This installation already holds data. Add --replace to overwrite all of it.")
                with _rebuilding():
                    _load(archive, manifest)
        except _DAMAGE as error:
            raise Invalid(f"{path} is damaged, or is not a Cadau backup. Nothing was changed.") from error
        if key:
            _install_key(key)
        migrate()
    return manifest


def _read_manifest(archive: zipfile.ZipFile) -> dict[str, Any]:
    manifest = json.loads(archive.read(MANIFEST))
    manifest["migrations"] = {tuple(migration) for migration in manifest["migrations"]}
    if manifest["format"] > FORMAT or manifest["migrations"] - set(MigrationLoader(None).disk_migrations):
        raise Invalid("This backup was made by a newer Cadau. Upgrade first.")
    return manifest


def _key_to_install(archive: zipfile.ZipFile, manifest: dict[str, Any]) -> str:
    """The backup's key, when it must take the place of the data folder's."""
    if manifest["key_fingerprint"] == keys.fingerprint():
        return ""
    if KEY not in archive.namelist():
        raise Invalid("Set CADAU_SECRET_KEY to the key that the installation had when this backup was made.")
    if not settings.CADAU_KEY_IS_STORED:
        raise Invalid(f"CADAU_SECRET_KEY is not this backup's key. Set it to the text of the file {KEY} in the backup.")
    return archive.read(KEY).decode()


def _install_key(key: str) -> None:
    path = settings.CADAU_DATA_DIR / KEY
    draft = path.with_suffix(".new")
    draft.touch(0o600)
    draft.write_text(key)
    # Another database or backup may still need the old one.
    path.with_suffix(f".until-{timezone.now():%Y%m%d-%H%M%S}").hardlink_to(path)
    draft.replace(path)
    settings.SECRET_KEY = key


@contextmanager
def _rebuilding() -> Iterator[None]:
    """A transaction that starts with none of Cadau's tables."""
    # SQLite can change its schema only while foreign keys are off, and can turn them off only outside a transaction.
    with connection.constraint_checks_disabled(), transaction.atomic(), connection.cursor() as cursor:
        applied = MigrationLoader(connection).applied_migrations
        ours = {*tables.models_at(applied), "django_migrations"} & set(connection.introspection.table_names())
        names = sorted(map(connection.ops.quote_name, ours))
        # PostgreSQL drops tables that refer to each other only in one statement, and SQLite takes one at a time.
        for dropped in [", ".join(names)] if names and connection.vendor == "postgresql" else names:
            cursor.execute(f"DROP TABLE {dropped}")
        yield


def _load(archive: zipfile.ZipFile, manifest: dict[str, Any]) -> None:
    executor = MigrationExecutor(connection)
    wanted = executor.migration_plan(executor.loader.graph.leaf_nodes())
    executor.migrate([], [step for step in wanted if (step[0].app_label, step[0].name) in manifest["migrations"]])
    if connection.vendor == "postgresql":
        # A migration that adds a reference leaves it checked at once, but a table may be filled before its target.
        connection.cursor().execute("SET CONSTRAINTS ALL DEFERRED")
    models = tables.models_at(manifest["migrations"])
    total = sum(table["rows"] for table in manifest["tables"].values())
    with tqdm(total=total, unit=" rows", disable=None, leave=False) as progress:
        for table, model in models.items():
            with archive.open(f"{table}.jsonl") as lines, _naming(table):
                for count in tables.write_rows(model, lines):
                    progress.update(count)
            if number := manifest["tables"][table]["last_id"]:
                tables.set_last_id(model, number)
    with _naming("a reference between tables"):
        connection.check_constraints()
    models["workspaces_restore"]._base_manager.create(backup_made_at=manifest["made_at"])


@contextmanager
def _naming(what: str) -> Iterator[None]:
    try:
        yield
    except (DataError, IntegrityError) as error:
        raise Invalid(f"The database refused {what}: {str(error).splitlines()[0]}. Nothing was changed.") from error
