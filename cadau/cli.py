"""The `cadau` command: Django's management commands, with refusals printed as one line."""

import os
import sys
import tempfile
from contextlib import ExitStack

from django.core.management import execute_from_command_line

from cadau.errors import Refused

# These work on files alone, so they must neither need nor leave a data folder.
STANDALONE = {"lint", "distil"}


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "cadau.settings"
    with ExitStack() as stack:
        if STANDALONE.intersection(sys.argv[1:2]):
            os.environ["CADAU_DATA_DIR"] = stack.enter_context(tempfile.TemporaryDirectory())
        try:
            execute_from_command_line(sys.argv)
        except Refused as refusal:
            sys.exit(f"cadau: {refusal}")
