import os
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from cadau.management.base import WorkspaceCommand
from cadau.workspaces.access import Actor
from skills.access.folders import folders_of, get_folder
from skills.actions.folder_sync import sync_folder
from skills.actions.folders import attach_folder, detach_folder


class Command(WorkspaceCommand):
    help = "List the folders whose skills a workspace follows, or attach or detach one."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        change = parser.add_mutually_exclusive_group()
        change.add_argument("--attach", type=Path, metavar="PATH", help="a folder that holds skills/ID/SKILL.md")
        change.add_argument("--detach", type=Path, metavar="PATH", help="its skills are archived")

    def handle(self, *args: Any, **options: Any) -> None:
        actor = self.actor(options)
        if path := options["attach"]:
            folder = attach_folder(actor=actor, path=str(path.absolute()))
            sync_folder(actor=Actor.system(actor.workspace), folder=folder)
        elif path := options["detach"]:
            detach_folder(actor=actor, folder=get_folder(actor, path=os.path.normpath(path.absolute())))
        for folder in folders_of(actor):
            self.stdout.write(
                f"{folder.path}: {folder.fault or f'{folder.members.exclude(skill=None).count()} skills'}"
            )
            for member in folder.members.exclude(faults={}).order_by("name"):
                self.stdout.write(f"  {member.name}: {member.fault}")
