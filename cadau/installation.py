"""Making the database ready for this process."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.apps import apps
from django.contrib.auth.models import User
from django.core.management import call_command
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from cadau import keys
from cadau.errors import Unavailable
from cadau.workspaces.models.installation import Installation
from cadau.workspaces.models.workspace import Workspace

# Any number will do that no other program on the same database uses as an advisory lock.
_LOCK = int.from_bytes(b"cadau")


def prepare() -> None:
    """Migrate, and refuse to go on with a key that cannot read what is stored."""
    with starting_alone():
        migrate()
        check_key(Installation.load().key_fingerprint)


def migrate() -> None:
    if not connection.introspection.table_names():
        create_tables()
    elif pending_migrations():
        call_command("migrate", verbosity=0, interactive=False)


def create_tables() -> None:
    """Make an empty database what the migrations would, in a tenth of the time. A test holds the two equal."""
    recorder = MigrationRecorder(connection)
    applied = [recorder.Migration(app=app, name=name) for app, name in MigrationLoader(None).disk_migrations]
    with connection.schema_editor() as editor:
        models: list[type[Model]] = [recorder.Migration, *apps.get_models()]
        for model in models:
            if model._meta.can_migrate(connection):
                editor.create_model(model)
        recorder.migration_qs.bulk_create(applied)
        emit_post_migrate_signal(0, False, connection.alias)


def pending_migrations() -> set[tuple[str, str]]:
    loader = MigrationLoader(connection)
    known, applied = set(loader.disk_migrations), set(loader.applied_migrations)
    if any(app in loader.migrated_apps for app, _name in applied - known):
        raise Unavailable("This database was migrated by a newer Cadau. Upgrade this one, or restore an older backup.")
    return set(loader.graph.nodes) - applied


def is_in_use() -> bool:
    """Whether anyone has an account or a workspace here. A server that was only started has neither."""
    present = connection.introspection.table_names()
    return any(model._meta.db_table in present and model.objects.exists() for model in (User, Workspace))


def check_key(fingerprint: str) -> None:
    if fingerprint != keys.fingerprint():
        raise Unavailable(
            "The secret key is not the one that this data was made with. "
            "Set CADAU_SECRET_KEY to it; the first machine has it in the file secret-key of its data folder."
        )


@contextmanager
def starting_alone() -> Iterator[None]:
    """Processes that start together take turns. Both kinds of lock end with a process that is killed."""
    if connection.vendor == "sqlite":
        # A second, empty database is a file lock that works on every platform.
        with closing(sqlite3.connect(f"{connection.settings_dict['NAME']}-lock", timeout=3600)) as lock:
            lock.execute("PRAGMA journal_mode=OFF")
            lock.execute("BEGIN EXCLUSIVE")
            yield
    elif connection.in_atomic_block:
        yield
    else:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [_LOCK])
            try:
                yield
            finally:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [_LOCK])
