"""Making the database ready for this process."""

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from cadau import keys
from cadau.errors import Unavailable
from cadau.workspaces.models.installation import Installation


def prepare() -> None:
    """Migrate, and refuse to go on with a key that cannot read what is stored."""
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        call_command("migrate", verbosity=0, interactive=False)
    if Installation.load().key_fingerprint != keys.fingerprint():
        raise Unavailable(
            "The secret key is not the one that this database was made with. "
            "Set CADAU_SECRET_KEY to it; the first machine has it in the file secret-key of its data folder."
        )
