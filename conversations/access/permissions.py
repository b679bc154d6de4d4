"""Loading allowed hosts, secrets, grants and script approvals."""

import logging
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cache

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from cadau import keys
from cadau.errors import NotFound
from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role, Workspace
from conversations.access.conversations import conversations_of
from conversations.models.permissions import AllowedHost, Grant, ScriptApproval, Secret
from conversations.models.round import Credential, Round
from skills.access.skills import live_skills, unarchived_skills
from skills.models.skill import Skill

CREDENTIAL_LIFE = timedelta(hours=1)
# One entry of CADAU_MAPPED_SECRETS: finance/LEDGER_TOKEN=ERP_TOKEN@ledger.example.com,backup.example.com
MAPPING = re.compile(r"(?P<workspace>[\w-]+)/(?P<name>[A-Z][A-Z0-9_]*)=(?P<variable>\w+)@(?P<hosts>[^/@]+)")

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class SecretEntry:
    """A secret that an admin stored or the operator mapped."""

    name: str
    hosts: tuple[str, ...]
    variable: str = ""
    sealed_value: str = field(default="", repr=False)
    updated_at: datetime | None = None

    @property
    def is_set(self) -> bool:
        return bool(self.sealed_value or os.environ.get(self.variable))

    def reveal(self) -> str:
        return os.environ.get(self.variable, "").strip() if self.variable else keys.decrypt(self.sealed_value)


def secrets_in(workspace: Workspace) -> dict[str, SecretEntry]:
    entries = {
        row.name: SecretEntry(row.name, tuple(row.hosts), "", row.sealed_value, row.updated_at)
        for row in Secret.objects.filter(workspace=workspace)
    }
    mapped = _mapped(os.environ.get("CADAU_MAPPED_SECRETS", ""))
    entries |= {entry.name: entry for slug, entry in mapped if slug == workspace.slug}
    return dict(sorted(entries.items()))


@cache
def _mapped(setting: str) -> list[tuple[str, SecretEntry]]:
    mapped = []
    for number, text in enumerate(setting.split(), 1):
        if entry := MAPPING.fullmatch(text):
            hosts = tuple(entry["hosts"].lower().split(","))
            mapped.append((entry["workspace"], SecretEntry(entry["name"], hosts, entry["variable"])))
        else:
            logger.error("Entry %d of CADAU_MAPPED_SECRETS is not WORKSPACE/NAME=VARIABLE@HOST, and is unused.", number)
    return mapped


def get_secret(actor: Actor, name: str) -> SecretEntry:
    actor.require(Role.ADMIN)
    try:
        return secrets_in(actor.workspace)[name]
    except KeyError:
        raise NotFound(_("There is no such secret.")) from None


def secret_row(actor: Actor, name: str) -> Secret:
    """Unsaved for a secret that is new or mapped."""
    fields = {"workspace": actor.workspace, "name": name}
    return Secret.objects.filter(**fields).first() or Secret(**fields)


def unset_secrets(workspace: Workspace, names: Iterable[str]) -> list[str]:
    ready = {name for name, entry in secrets_in(workspace).items() if entry.is_set}
    return [name for name in names if name not in ready]


def declared(skill: Skill, kind: str) -> list[str]:
    """The skill's `tools` or `secrets`."""
    return skill.permissions.get(kind, [])


def skills_declaring_secrets(actor: Actor) -> QuerySet[Skill]:
    return unarchived_skills(actor).filter(permissions__has_key="secrets").only("name", "permissions").order_by("name")


def grants_in(actor: Actor) -> QuerySet[Grant]:
    grants = Grant.objects.filter(workspace_id=actor.workspace_id).select_related("skill", "agent__owner")
    return grants.only("secret", "skill__name", "agent__name", "agent__owner__username")


def recalled_skills(actor: Actor, round: Round) -> list[Skill]:
    """As they are now: one that was paused or archived since the round began gives it nothing more."""
    found = live_skills(actor).in_bulk(round.skill_ids)
    return [found[skill_id] for skill_id in round.skill_ids if skill_id in found]


def granted_names(actor: Actor, round: Round) -> set[str]:
    """Granted to the round's agent, or to a recalled skill that declares it. Declaring alone grants nothing."""
    holders = Q(agent_id=round.conversation.agent_id or 0)
    for skill in recalled_skills(actor, round):
        holders |= Q(skill=skill, secret__in=declared(skill, "secrets"))
    return set(grants_in(actor).filter(holders).values_list("secret", flat=True))


def credentials_of(actor: Actor) -> QuerySet[Credential]:
    """Those that turned up in the actor's own conversations within the hour."""
    own = Credential.objects.filter(round__conversation__in=conversations_of(actor))
    return own.filter(created_at__gt=timezone.now() - CREDENTIAL_LIFE).order_by("id")


def allowed_hosts(actor: Actor) -> QuerySet[AllowedHost]:
    return AllowedHost.objects.filter(workspace_id=actor.workspace_id)


def approvals_in(actor: Actor) -> QuerySet[ScriptApproval]:
    return ScriptApproval.objects.filter(skill__workspace_id=actor.workspace_id)


def is_approved(actor: Actor, skill: Skill) -> bool:
    approval = approvals_in(actor).filter(skill=skill).first()
    return approval is not None and approval.covers(skill.files)


def skills_with_scripts(actor: Actor) -> QuerySet[Skill]:
    return unarchived_skills(actor).filter(files__icontains='"scripts/').only("name", "files").order_by("name")
