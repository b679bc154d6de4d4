from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from cadau.workspaces.access import Door
from cadau.workspaces.actions.members import add_member, change_role, remove_member
from cadau.workspaces.actions.spending import spent_today
from cadau.workspaces.actions.tokens import revoke_token
from cadau.workspaces.actions.workspaces import change_settings, create_workspace
from cadau.workspaces.console import Console, operator_in
from cadau.workspaces.models.token import Token
from cadau.workspaces.models.workspace import Membership, Workspace


@admin.register(Workspace)
class Workspaces(Console):
    allows = ("add", "change")
    list_display = ["name", "slug", "recall_mode", "review_every_change", "daily_token_cap", "created_at"]
    search_fields = ["name", "slug"]
    ordering = ["name"]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return ["name", "slug", *(["recall_mode", "review_every_change", "daily_token_cap", "spent"] if obj else [])]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return ["slug", "spent"] if obj else []

    @admin.display(description=_("Model tokens used today"))
    def spent(self, workspace: Workspace) -> int:
        return spent_today(workspace)

    def write(self, request: Any, form: Any) -> Workspace:
        if form.instance.pk is None:
            return create_workspace(founder=request.user, door=Door.ADMIN, **form.cleaned_data).workspace
        changed = {name: form.cleaned_data[name] for name in form.changed_data}
        change_settings(actor=operator_in(form.instance, request), **changed)
        return form.instance


@admin.register(Membership)
class Members(Console):
    allows = ("add", "change", "delete")
    fields = ["workspace", "user", "role"]
    list_display = ["user", "workspace", "role", "created_at"]
    list_filter = ["workspace", "role"]
    search_fields = ["user__username", "workspace__name"]
    ordering = ["workspace__name", "user__username"]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return ["workspace", "user"] if obj else []

    def write(self, request: HttpRequest, form: Any) -> Membership:
        member = form.instance
        actor = operator_in(member.workspace, request)
        if member.pk is None:
            return add_member(actor=actor, user=member.user, role=member.role)
        change_role(actor=actor, member=member, role=member.role)
        return member

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would ask for the right to delete each token, which nobody has."""
        (member,) = objs
        return [f"{member} · {member.workspace}", [token.name for token in member.tokens.all()]], {}, set(), []

    def delete_model(self, request: HttpRequest, obj: Membership) -> None:
        remove_member(actor=operator_in(obj.workspace, request), member=obj)


class ByRevocation(admin.SimpleListFilter):
    title, parameter_name = _("State"), "revoked"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Any:
        return [("no", _("Not revoked")), ("yes", _("Revoked"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Token]) -> QuerySet[Token]:
        return queryset.filter(revoked_at__isnull=self.value() == "no") if self.value() else queryset


@admin.register(Token)
class Tokens(Console):
    """They can be revoked here but not made, because a token acts as its person."""

    list_display = fields = [
        "name",
        "membership",
        "workspace",
        "scope",
        "created_at",
        "last_used_at",
        "expires_at",
        "revoked_at",
    ]
    list_filter = ["membership__workspace", "scope", ByRevocation]
    list_select_related = ["membership__user", "membership__workspace"]
    search_fields = ["name", "membership__user__username"]
    actions = ["revoke"]

    @admin.display(description=_("workspace"))
    def workspace(self, token: Token) -> Workspace:
        return token.membership.workspace

    @admin.action(description=_("Revoke"), permissions=["act"])
    def revoke(self, request: HttpRequest, tokens: QuerySet[Token]) -> None:
        self.for_each(
            request, tokens, lambda token: revoke_token(actor=operator_in(self.workspace(token), request), token=token)
        )
