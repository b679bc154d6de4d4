"""Tasks for the tests of the job machinery."""

import sqlite3

from django.db import OperationalError
from django.utils.translation import get_language

from cadau.errors import Invalid
from skills.actions.skills import create_skill
from skills.pack.document import Document


def write_skill(run, name="From a job", then=None):
    with run.finishing() as job:
        job.skill_id = create_skill(actor=run.actor, document=Document(name, "Applicable: jobs.", "1. Go.")).pk
        if then == "crash":
            raise KeyError(name)
        if then == "refuse":
            raise Invalid("That cannot be done.")
        if then == "fill the disk":
            cause = sqlite3.OperationalError("database or disk is full")
            cause.sqlite_errorname = "SQLITE_FULL"
            raise OperationalError from cause


def tell_language(run):
    with run.finishing() as job:
        job.result = {"language": get_language()}


def nothing(run):
    pass
