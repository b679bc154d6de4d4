"""What every part of Django admin shares. It never saves a row itself: a subclass's `write` calls an action."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, ClassVar

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from cadau.errors import NotFound, Refused
from cadau.forms import CORRECTABLE, show_refusal
from cadau.workspaces.access import Actor, Door
from cadau.workspaces.models.workspace import Workspace
from cadau.workspaces.operators import SiteActor

MAX_LISTED = 10_000
FEW_MATCHES = 200


class ShortCount(Paginator):
    """Counting a million audit events would take longer than showing a page of them."""

    @cached_property
    def count(self) -> int:
        return self.object_list.order_by().values("pk")[:MAX_LISTED].count()  # type: ignore[attr-defined]


class Console(admin.ModelAdmin):
    paginator = ShortCount
    list_per_page = 50
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    # Django takes a `column` in each of these, which its type stubs do not know.
    list_display: Any
    fields: ClassVar[Any]
    readonly_fields: ClassVar[Any]
    # Which of "add", "change" and "delete" the subclass has actions for.
    allows: tuple[str, ...] = ()
    # Filters that links may use, besides those in `list_filter`.
    linked_filters: tuple[str, ...] = ()

    def write(self, request: HttpRequest, form: Any) -> Any:
        """Carry out the valid form, and return the stored row."""
        raise NotImplementedError

    def may(self, request: HttpRequest, verb: str) -> bool:
        return verb in self.allows and request.user.has_perm(f"{self.opts.app_label}.{verb}_{self.opts.model_name}")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.may(request, "add")

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.may(request, "change")

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.may(request, "delete")

    def has_act_permission(self, request: HttpRequest) -> bool:
        """For list actions, which a model can have without a form."""
        return request.user.has_perm(f"{self.opts.app_label}.change_{self.opts.model_name}")

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Django would filter on any column, and so let a hidden one be guessed letter by letter."""
        offered = [getattr(entry, "parameter_name", entry) for entry in self.list_filter]
        column = lookup.removesuffix("__exact").removesuffix("__id")
        return column in (*offered, *self.linked_filters)

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        """A rare word is looked for once, rather than once for the count and again for the page."""
        matches, may_repeat = super().get_search_results(request, queryset, search_term)
        if search_term and len(ids := matches.order_by().values_list("pk", flat=True)[:FEW_MATCHES]) < FEW_MATCHES:
            return queryset.filter(pk__in=list(ids)), False
        return matches, may_repeat

    def changeform_view(self, request: Any, *args: Any, **options: Any) -> HttpResponse:
        try:
            return super().changeform_view(request, *args, **options)
        except CORRECTABLE as refusal:
            # Its transaction has rolled back. The second time round, the form shows the refusal beside what was typed.
            request.refusal = refusal
            return super().changeform_view(request, *args, **options)

    def get_form(self, request: Any, obj: Any = None, change: bool = False, **options: Any) -> type[forms.ModelForm]:
        form: Any = super().get_form(request, obj, change, **options)
        if refusal := getattr(request, "refusal", None):
            form.clean = lambda self: show_refusal(self, refusal)
        return form

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        obj.pk = self.write(request, form).pk

    def save_related(self, *args: Any) -> None:
        """`write` has stored everything."""

    def log_addition(self, *args: Any) -> None:  # type: ignore[override]
        """The audit trail is the only log. Django's own would keep names out of a purge's reach."""

    log_change = log_deletions = log_addition  # type: ignore[assignment]

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        row = self.load(request, object_id)
        about = urlencode({"target_type": self.opts.model_name or "", "target_id": row.pk})
        return redirect(f"{reverse('admin:audit_event_changelist')}?{about}")

    def load(self, request: HttpRequest, object_id: Any) -> Any:
        if not self.has_view_permission(request):
            raise PermissionDenied
        row = self.get_object(request, object_id)
        if row is None:
            raise NotFound(_("There is nothing at this address."))
        return row

    def for_each(self, request: HttpRequest, rows: Iterable[Any], act: Callable[[Any], Any]) -> None:
        """Run a list action. One row's refusal does not stop the others."""
        done = 0
        for row in rows:
            try:
                act(row)
                done += 1
            except Refused as refusal:
                messages.error(request, f"{row}: {refusal}")
        if done:
            messages.success(request, _("Done for %(count)d of those selected.") % {"count": done})


def operator_in(workspace: Workspace, request: Any) -> Actor:
    return Actor.operator(request.user, workspace)


def site_actor(request: Any) -> SiteActor:
    return SiteActor(request.user, Door.ADMIN)


def column(name: str, label: Any) -> Callable[[Any], Any]:
    """A read-only column with a translated heading, for a field that has none."""

    @admin.display(description=label, ordering=name)
    def show(row: Any) -> Any:
        return getattr(row, f"get_{name}_display", lambda: getattr(row, name))()

    show.__name__ = name
    return show
