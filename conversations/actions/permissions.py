"""Allowing hosts, storing and granting secrets, and approving scripts. All of it is for admins, and audited."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from audit.events import Action
from audit.record import record
from cadau import keys
from cadau.errors import Conflict, Invalid, NotFound, Stale, or_not_found
from cadau.validation import require_storable, validate
from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role
from conversations.access.agents import grantable_agents
from conversations.access.permissions import (
    allowed_hosts,
    approvals_in,
    declared,
    get_secret,
    grants_in,
    secret_row,
    secrets_in,
)
from conversations.agent import limits
from conversations.agent.addresses import clean_host
from conversations.agent.keyring import MIN_VALUE_LENGTH
from conversations.models.permissions import AllowedHost, Grant, ScriptApproval, Secret, pack_digest, scripts_in
from skills.access.skills import get_skill
from skills.models.skill import Skill
from skills.pack.secrets import PLACEHOLDER


@transaction.atomic
def allow_host(*, actor: Actor, host: str, confirm_changes: bool = True) -> AllowedHost:
    actor.require_write(Role.ADMIN)
    row, _made = AllowedHost.objects.update_or_create(
        workspace=actor.workspace, host=clean_host(host), defaults={"confirm_changes": confirm_changes}
    )
    record(actor, Action.HOST_ALLOWED, row, confirm_changes=confirm_changes)
    return row


@transaction.atomic
def remove_host(*, actor: Actor, host_id: int) -> None:
    actor.require_write(Role.ADMIN)
    row = or_not_found(allowed_hosts(actor).filter(pk=host_id).first(), _("There is no such host."))
    record(actor, Action.HOST_REMOVED, row)
    row.delete()


@transaction.atomic
def store_secret(*, actor: Actor, name: str, value: str, hosts: Sequence[str], replace: bool = False) -> Secret:
    """An empty `value` keeps the stored one, but not for a new host: whoever could add one could read the value."""
    actor.require_write(Role.ADMIN)
    value, hosts = value.strip(), sorted({clean_host(host) for host in hosts})
    require_storable(value, "value")
    if not PLACEHOLDER.fullmatch(f"${{{name}}}"):
        raise Invalid(_("A secret's name has capital letters, digits and underscores: LEDGER_TOKEN."), field="name")
    stored = secrets_in(actor.workspace).get(name)
    if stored and stored.variable:
        raise Conflict(_("The operator provides this secret, and only they can change it."), field="name")
    if stored and not replace:
        raise Conflict(_("There is already a secret called %(name)s.") % {"name": name}, field="name")
    if not hosts:
        raise Invalid(_("Name at least one host that it may be sent to."), field="hosts")
    if stored and not value and not set(hosts) <= set(stored.hosts):
        raise Invalid(_("To add a host, enter the value again."), field="value")
    if (value or not stored) and not MIN_VALUE_LENGTH <= len(value) <= limits.SECRET_CHARACTERS:
        message = _("A value has %(least)s to %(most)s characters. A shorter one could not be masked.")
        raise Invalid(message % {"least": MIN_VALUE_LENGTH, "most": limits.SECRET_CHARACTERS}, field="value")
    secret = secret_row(actor, name)
    secret.hosts, secret.sealed_value = hosts, keys.encrypt(value) if value else secret.sealed_value
    validate(secret).save()
    if not stored:
        # Grants of an earlier secret of this name, which the operator has since unmapped, were not for this value.
        grants_in(actor).filter(secret=name).delete()
    record(actor, Action.SECRET_STORED, secret, hosts=hosts, new_value=bool(value))
    return secret


@transaction.atomic
def set_up_secret(*, actor: Actor, name: str, value: str, hosts: Sequence[str], allow: bool, grantee: str) -> None:
    """All that a first request with a new secret needs."""
    secret = store_secret(actor=actor, name=name, value=value, hosts=hosts)
    for host in set(secret.hosts if allow else ()) - {row.host for row in allowed_hosts(actor)}:
        allow_host(actor=actor, host=host)
    if grantee:
        grant_secret(actor=actor, name=name, grantee=grantee)


@transaction.atomic
def delete_secret(*, actor: Actor, name: str) -> None:
    actor.require_write(Role.ADMIN)
    if get_secret(actor, name).variable:
        raise Conflict(_("The operator provides this secret, and only they can change it."))
    secret = secret_row(actor, name)
    record(actor, Action.SECRET_DELETED, secret)
    grants_in(actor).filter(secret=name).delete()
    secret.delete()


@transaction.atomic
def grant_secret(*, actor: Actor, name: str, grantee: str) -> None:
    """`grantee` is `agent:ID` or `skill:ID`."""
    actor.require_write(Role.ADMIN)
    get_secret(actor, name)
    kind, _colon, number = grantee.partition(":")
    holder_id = int(number) if number.isdecimal() and len(number) < 19 else 0
    if kind == "skill":
        if name not in declared(get_skill(actor, holder_id), "secrets"):
            raise Invalid(_("That skill does not declare %(name)s.") % {"name": name}, field="grantee")
    elif kind != "agent" or not grantable_agents(actor).filter(pk=holder_id).exists():
        raise NotFound(_("There is no such agent."))
    holder: dict[str, Any] = {f"{kind}_id": holder_id}
    grant, made = Grant.objects.get_or_create(workspace=actor.workspace, secret=name, **holder)
    if made:
        _record_grant(actor, Action.SECRET_GRANTED, grant)


@transaction.atomic
def revoke_grant(*, actor: Actor, name: str, grant_id: int) -> None:
    actor.require_write(Role.ADMIN)
    grant = or_not_found(grants_in(actor).filter(secret=name, pk=grant_id).first(), _("There is no such grant."))
    _record_grant(actor, Action.SECRET_REVOKED, grant)
    grant.delete()


def _record_grant(actor: Actor, action: Action, grant: Grant) -> None:
    holder = {"skill_id": grant.skill_id} if grant.skill_id else {"agent_id": grant.agent_id}
    record(actor, action, secret_row(actor, grant.secret), grantee=str(grant.skill or grant.agent), **holder)


@transaction.atomic
def approve_scripts(*, actor: Actor, skill: Skill, digest: str) -> None:
    """`digest` is that of the files that the admin was shown."""
    actor.require_write(Role.ADMIN)
    skill = get_skill(actor, skill.pk)
    if not scripts_in(skill.files):
        raise Invalid(_("This skill has no scripts."))
    if digest != pack_digest(skill.files):
        raise Stale(_("The files changed while you were reading. Read them again before you approve."))
    ScriptApproval.objects.update_or_create(skill=skill, defaults={"files": skill.files, "approved_by": actor.name})
    record(actor, Action.SCRIPT_APPROVED, skill, digest=digest, version=skill.version)


@transaction.atomic
def revoke_scripts(*, actor: Actor, skill: Skill) -> None:
    actor.require_write(Role.ADMIN)
    for approval in approvals_in(actor).filter(skill=skill):
        record(actor, Action.SCRIPT_REVOKED, skill, digest=pack_digest(approval.files))
        approval.delete()
