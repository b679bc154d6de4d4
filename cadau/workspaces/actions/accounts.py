"""Accounts belong to the installation, so a workspace's admin has no hold on them."""

from collections.abc import Iterable

from allauth.account.forms import default_token_generator
from allauth.account.models import EmailAddress
from allauth.account.utils import user_pk_to_url_str
from django.conf import settings
from django.contrib.auth.models import Group, Permission, User
from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from audit.events import Action
from audit.record import record
from cadau.errors import Conflict
from cadau.validation import validate
from cadau.workspaces.access import Actor, Door
from cadau.workspaces.actions.members import add_member, keep_an_admin
from cadau.workspaces.models.notice import Kind, Notice, Preference
from cadau.workspaces.models.workspace import Role, Workspace
from cadau.workspaces.operators import SiteActor


@transaction.atomic
def create_account(
    *, actor: SiteActor, username: str, email: str = "", password_hash: str = "", operator: bool = False
) -> User:
    """The password comes hashed, because hashing is too slow to do while a transaction holds the database."""
    actor.require_operator()
    user = User(username=username, email=email.lower(), password=password_hash)
    user.is_staff = user.is_superuser = operator
    if not password_hash:
        user.set_unusable_password()
    _require_own_names(user)
    validate(user).save()
    if user.email:
        # Taken on trust, or allauth would drop it as soon as a change was asked for, confirmed or not.
        EmailAddress.objects.create(user=user, email=user.email, primary=True, verified=True)
    record(actor, Action.ACCOUNT_CREATED, user, operator=operator)
    return user


def note_company_account(user: User, *, join: bool) -> None:
    """Audit an account that company sign-in has made, and put it in the workspace that is open to colleagues."""
    record(SiteActor(user, Door.PAGE), Action.ACCOUNT_CREATED, user, company=True)
    if join and (workspace := Workspace.objects.filter(slug=settings.CADAU_OIDC_WORKSPACE).first()):
        add_member(actor=Actor.system(workspace), user=user, role=Role.VIEWER)


@transaction.atomic
def change_account(
    *, actor: SiteActor, user: User, groups: Iterable[Group], permissions: Iterable[Permission], **flags: bool
) -> None:
    """`flags` are `is_active`, `is_staff` and `is_superuser`."""
    actor.require_operator()
    user = User.objects.select_for_update().get(pk=user.pk)
    if flags.get("is_superuser"):
        flags["is_staff"] = True
    changed = {name: value for name, value in flags.items() if getattr(user, name) != value}
    if changed and user == actor.user:
        raise Conflict(_("You cannot take away your own access. Another operator can."))
    if changed.get("is_active") is False:
        for member in user.memberships.order_by("workspace_id"):
            keep_an_admin(member)
    User.objects.filter(pk=user.pk).update(**changed)
    rights = {}
    if set(groups) != set(user.groups.all()):
        user.groups.set(groups)
        rights["groups"] = sorted(group.name for group in groups)
    if set(permissions) != set(user.user_permissions.all()):
        user.user_permissions.set(permissions)
        rights["permissions"] = sorted(permission.codename for permission in permissions)
    if changed or rights:
        record(actor, Action.ACCOUNT_CHANGED, user, **changed, **rights)


@transaction.atomic
def save_group(*, actor: SiteActor, group: Group, permissions: Iterable[Permission]) -> None:
    actor.require_operator()
    validate(group).save()
    group.permissions.set(permissions)
    record(actor, Action.GROUP_CHANGED, group, permissions=sorted(permission.codename for permission in permissions))


@transaction.atomic
def issue_password_link(*, actor: SiteActor, user: User) -> str:
    """The path at which its holder can set the user's password, once and within a day.

    It opens all of the user's workspaces and private conversations, so only an operator can make one.
    """
    actor.require_operator()
    if not user.is_active:
        raise Conflict(_("This account is disabled."))
    record(actor, Action.PASSWORD_LINK_ISSUED, user)
    for member in user.memberships.all():
        Notice.objects.create(membership=member, kind=Kind.PASSWORD_LINK, sender=actor.name)
    key = default_token_generator.make_token(user)
    return reverse("account_reset_password_from_key", args=[user_pk_to_url_str(user), key])


def remember_language(user: User, language: str, *, chosen: bool) -> Preference:
    """A language that the browser merely asked for does not replace one that the person chose."""
    preference = Preference.objects.filter(user=user, chosen=True).first()
    if chosen or preference is None:
        preference = Preference.objects.update_or_create({"language": language, "chosen": chosen}, user=user)[0]
    return preference


def _require_own_names(user: User) -> None:
    # Sign-in ignores case, so two names that differ only in case could not be told apart.
    if User.objects.filter(username__iexact=User.normalize_username(user.username)).exists():
        raise Conflict(_("This username is taken."), field="username")
    if user.email and User.objects.filter(email__iexact=user.email).exists():
        raise Conflict(_("Another account has this address."), field="email")
