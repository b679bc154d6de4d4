import shutil
import tempfile
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from tqdm import tqdm

from cadau.errors import Invalid, NotFound
from cadau.management.base import WorkspaceCommand
from skills.access.exports import own_skills, write_skills, write_version
from skills.access.skills import skills_named, unarchived_skills


class Command(WorkspaceCommand):
    help = "Export one skill, or all of a workspace's, as a zip."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("skill", nargs="?", metavar="SKILL", help="its name or slug; by default, every skill")
        parser.add_argument("--at", type=int, metavar="VERSION", help="an earlier version of the skill")
        parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="by default, a new file named after it")

    def handle(self, *args: Any, **options: Any) -> None:
        actor, wanted, number = self.actor(options), options["skill"], options["at"]
        if number is not None and not (wanted and 0 < number < 2**31):
            raise Invalid("--at needs a skill, and one of its version numbers.")
        # The zip is whole before the output is touched, so a refusal overwrites nothing.
        with tempfile.TemporaryFile() as archive:
            if wanted:
                skill = unarchived_skills(actor).filter(slug=wanted).first() or skills_named(actor, wanted).first()
                if skill is None:
                    raise NotFound(f"There is no skill with the name or slug “{wanted}”.")
                name = f"{skill.slug}-v{number}" if number else skill.slug
                write_version(archive, skill, number)
            else:
                name, skills = f"{actor.workspace.slug}-skills", own_skills(actor)
                shown = tqdm(skills.iterator(100), total=skills.count(), unit=" skills", leave=False, disable=None)
                write_skills(archive, actor, shown)
            archive.seek(0)
            output = options["output"] or Path(f"{name}.zip")
            try:
                with output.open("wb" if options["output"] else "xb") as file:
                    shutil.copyfileobj(archive, file)
            except OSError as error:
                raise Invalid(f"{output} cannot be written: {error.strerror}. Name a file with --output.") from error
        self.stdout.write(str(output))
