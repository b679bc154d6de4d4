"""A backup is a zip: `manifest.json`, one file of JSON lines for each table, and the secret key if Cadau made it."""

import json
import os
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone
from tqdm import tqdm

from cadau import keys
from cadau.backup import tables
from cadau.errors import Invalid
from cadau.installation import check_key, is_in_use, pending_migrations

FORMAT = 1
MANIFEST = "manifest.json"
KEY = "secret-key"


def back_up(path: Path) -> dict[str, Any]:
    """Write one moment of the installation to a new file, which appears whole or not at all. Returns the manifest."""
    if path.exists():
        raise Invalid(f"{path} already exists. Choose another name.")
    if not is_in_use():
        raise Invalid("This installation is empty. Check CADAU_DATA_DIR and DATABASE_URL: they must be the server's.")
    pending_migrations()
    # The draft is readable by its owner alone, and so is the backup.
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(handle, "wb") as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive, _snapshot():
                manifest = _write(archive)
            file.flush()
            os.fsync(handle)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    return manifest


@contextmanager
def _snapshot() -> Iterator[None]:
    """A transaction that sees one moment, and holds up no writer."""
    database: Any = connection
    if database.vendor == "sqlite":
        usual, database.transaction_mode = database.transaction_mode, "DEFERRED"
        with transaction.atomic():
            database.transaction_mode = usual
            yield
    else:
        with transaction.atomic(), database.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield


def _write(archive: zipfile.ZipFile) -> dict[str, Any]:
    migrations = sorted(MigrationRecorder(connection).applied_migrations())
    models = tables.models_at(migrations)
    for fingerprint in models["workspaces_installation"]._base_manager.values_list("key_fingerprint", flat=True):
        check_key(fingerprint)
    contents = {}
    with tqdm(unit=" rows", disable=None, leave=False) as progress:
        for table, model in models.items():
            lines = 0
            with archive.open(f"{table}.jsonl", "w", force_zip64=True) as entry:
                for line in tables.read_rows(model):
                    entry.write(line)
                    lines += 1
                    progress.update()
            contents[table] = {"rows": lines - 1, "last_id": tables.last_id(model)}
    if settings.CADAU_KEY_IS_STORED:
        archive.writestr(KEY, settings.SECRET_KEY)
    manifest = {
        "format": FORMAT,
        "made_at": timezone.now().isoformat(),
        "key_fingerprint": keys.fingerprint(),
        "migrations": migrations,
        "tables": contents,
    }
    archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
    return manifest
