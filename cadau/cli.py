"""The `cadau` command: Django's management commands, with refusals printed as one line."""

import gc
import os
import sys
import tempfile
from contextlib import ExitStack
from importlib.metadata import PackageNotFoundError, version

import django
from django.core.management import execute_from_command_line, get_commands, load_command_class

from cadau.errors import Refused

_HELP: tuple[list[str], ...] = ([], ["help"], ["-h"], ["--help"])
# These work on files alone, so they must neither need nor leave a data folder.
STANDALONE = {"lint", "distil"}
_FIRST = ["serve", "bootstrap", "worker", "doctor", "backup", "restore"]


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "cadau.settings"
    # Loading Django makes many objects and no garbage. The default, 700, has the collector walk them again and again.
    gc.set_threshold(20_000)
    # A terminal that cannot show a skill's name is no reason to fail.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    arguments = sys.argv[1:]
    with ExitStack() as stack:
        if STANDALONE.intersection(arguments[:1]) or arguments in _HELP or "--help" in arguments:
            os.environ["CADAU_DATA_DIR"] = stack.enter_context(tempfile.TemporaryDirectory())
        try:
            _run(arguments)
        except Refused as refusal:
            sys.exit(f"cadau: {refusal}")
        except KeyboardInterrupt:
            sys.exit(130)
        except BrokenPipeError:
            # As in `cadau lint | head`. Python would complain again when it flushes at exit.
            os._exit(141)
        except Exception as error:
            from cadau.database import outage

            if cause := outage(error):
                sys.exit(f"cadau: {cause} `cadau doctor` tells more.")
            raise


def _run(arguments: list[str]) -> None:
    if arguments in _HELP:
        print(_overview())
    elif arguments in (["--version"], ["version"]):
        print(f"Cadau {installed_version()}")
    else:
        execute_from_command_line(["cadau", *arguments])


def installed_version() -> str:
    try:
        return version("cadau")
    except PackageNotFoundError:
        return "(not installed)"


def _overview() -> str:
    django.setup()
    apps = get_commands()
    own = [name for name, app in apps.items() if app.partition(".")[0] in ("cadau", "skills", "conversations", "audit")]
    own.sort(key=lambda name: (_FIRST.index(name) if name in _FIRST else len(_FIRST), name))
    width = max(map(len, own))
    lines = [f"  {name:{width}}  {load_command_class(apps[name], name).help.splitlines()[0]}" for name in own]
    return "\n".join(
        [
            "Cadau is a home for a team's agent skills.\n\nusage: cadau COMMAND [options]\n",
            *lines,
            "\n`cadau COMMAND --help` explains one. Django's commands work too, such as createsuperuser,",
            "changepassword, check and shell; `cadau help --commands` lists them all.",
        ]
    )
