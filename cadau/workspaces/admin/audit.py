from typing import Any

from django.contrib import admin
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from audit.events import Action
from audit.models import Event
from cadau.query import required_id
from cadau.workspaces.console import Console, column
from cadau.workspaces.models.workspace import Workspace


class ByAction(admin.SimpleListFilter):
    title, parameter_name = _("Action"), "action"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Any:
        return Action.choices

    def queryset(self, request: HttpRequest, queryset: QuerySet[Event]) -> QuerySet[Event]:
        return queryset.filter(action=self.value()) if self.value() else queryset


class ByWorkspace(admin.SimpleListFilter):
    title, parameter_name = _("workspace"), "workspace"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Any:
        return [("none", _("Accounts and the model")), *Workspace.objects.order_by("name").values_list("pk", "name")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Event]) -> QuerySet[Event]:
        if not self.value():
            return queryset
        chosen = None if self.value() == "none" else required_id(request.GET, "workspace")
        return queryset.filter(workspace_id=chosen)


@admin.register(Event)
class Events(Console):
    """Read-only for everyone, operators included."""

    list_display = [
        column("created_at", _("When")),
        "workspace",
        column("actor", _("Person")),
        "what",
        column("target", _("Target")),
        column("door", _("Through")),
    ]
    fields = readonly_fields = [*list_display, column("detail", _("Details")), column("request_id", _("Request id"))]
    list_filter = [ByWorkspace, ByAction]
    linked_filters = ("target_type", "target_id", "skill_id")
    search_fields = ["=actor", "target", "=request_id"]
    sortable_by = ()

    def get_queryset(self, request: HttpRequest) -> QuerySet[Event]:
        name = Workspace.objects.filter(pk=OuterRef("workspace_id")).values("name")
        return Event.objects.annotate(workspace_name=Subquery(name))

    @admin.display(description=_("workspace"))
    def workspace(self, event: Any) -> str | None:
        return event.workspace_name

    @admin.display(description=_("Action"))
    def what(self, event: Event) -> str:
        return str(Action(event.action).label) if event.action in Action.values else event.action
