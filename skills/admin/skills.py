"""Skills in Django admin. A skill's evidence quotes the conversation behind it, so it stays out."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from cadau.errors import Held, Stale
from cadau.forms import refusals_on
from cadau.paging import paginate
from cadau.query import whole_number
from cadau.workspaces.console import Console, column, operator_in
from skills.access.changes import compare
from skills.access.listing import IN_STATE, STATES
from skills.access.skills import HEAVY, get_skill, get_version, versions_of
from skills.actions.drafts import Origin
from skills.actions.skills import roll_back_skill, update_skill
from skills.actions.state import archive_skill, restore_skill, set_paused
from skills.models.content import document_of
from skills.models.skill import Skill
from skills.pages.history import RollbackForm
from skills.pages.skill_form import SkillForm


class EditForm(SkillForm, forms.ModelForm):
    seen = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.initial.update(SkillForm.values_of(document_of(self.instance)), seen=self.instance.version)


class ByState(admin.SimpleListFilter):
    title, parameter_name = _("State"), "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Any:
        return STATES.items()

    def queryset(self, request: HttpRequest, queryset: QuerySet[Skill]) -> QuerySet[Skill]:
        state = self.value() or ""
        return queryset.filter(IN_STATE[state]) if state in STATES else queryset


@admin.register(Skill)
class Skills(Console):
    allows = ("change",)
    form = EditForm
    list_display = ["name", "workspace", "source", "function_type", "version", "state", "updated_at"]
    list_filter = ["workspace", "source", ByState]
    list_select_related = ["workspace"]
    search_fields = ["name", "slug", "description", "function_type"]
    readonly_fields = [*list_display[1:], column("owner", _("Owner")), "file_list", "handbook"]
    actions = ["pause", "resume", "archive", "restore"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Skill]:
        return Skill.objects.defer(*HEAVY, "findings")

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return super().has_change_permission(request) and (obj is None or obj.is_editable)

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        editable = self.has_change_permission(request, obj)
        content = [*SkillForm.base_fields, "seen"] if editable else ["name", "description", "handbook"]
        return [(None, {"fields": content}), (_("Details"), {"fields": self.readonly_fields[:-1]})]

    @admin.display(description=_("State"))
    def state(self, skill: Skill) -> str:
        return str(STATES["archived" if skill.archived_at else "paused" if skill.paused else "active"])

    @admin.display(description=_("handbook"))
    def handbook(self, skill: Skill) -> str:
        return format_html('<div class="lines">{}</div>', skill.body_markdown)

    @admin.display(description=_("files"))
    def file_list(self, skill: Skill) -> str:
        return "\n".join(skill.files) or self.get_empty_value_display()

    def write(self, request: Any, form: Any) -> Skill:
        actor = operator_in(form.instance.workspace, request)
        skill = get_skill(actor, form.instance.pk)
        try:
            return update_skill(
                actor=actor,
                skill=skill,
                changes=form.document(document_of(skill)),
                expected_version=form.cleaned_data["seen"],
                origin=Origin(form.cleaned_data["reason"]),
            )
        except Held as held:
            # Caught inside Django's transaction, which would otherwise roll the proposal back.
            request.held = held
            return skill
        except Stale as stale:
            raise Stale(f"{stale} {_('Copy what you typed, and open the skill again.')}") from None

    def response_change(self, request: HttpRequest, obj: Skill) -> HttpResponse:
        if held := getattr(request, "held", None):
            messages.warning(request, str(held))
            return self.response_post_save_change(request, obj)
        return super().response_change(request, obj)

    def get_urls(self) -> list[Any]:
        version = self.admin_site.admin_view(self.version_view)
        return [
            path("<int:skill_id>/versions/<int:number>/", version, name="skills_skill_version"),
            *super().get_urls(),
        ]

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        skill = self.load(request, object_id)
        return self._page(request, "history", skill, _("History"), page=paginate(versions_of(skill), request.GET))

    def version_view(self, request: HttpRequest, skill_id: int, number: int) -> HttpResponse:
        """A version beside any other one, and the way back to it."""
        skill = self.load(request, skill_id)
        version, form = get_version(skill, number), RollbackForm(request.POST or None)
        may_roll_back = self.has_change_permission(request, skill)
        if request.method == "POST" and not may_roll_back:
            raise PermissionDenied
        if form.is_valid():
            with refusals_on(form):
                return self._roll_back(request, skill, number, form.cleaned_data["reason"])
        other = whole_number(request.GET, "from", default=max(number - 1, 1))
        before = get_version(skill, other) if other != number or "from" in request.GET else None
        context = {"version": version, "before": before, "changes": compare(before, version)}
        # Offered only under the comparison that shows what it would change.
        if may_roll_back and (other == skill.version != number or form.errors):
            context["form"] = form
        return self._page(request, "version", skill, f"v{number}", **context)

    def _roll_back(self, request: HttpRequest, skill: Skill, number: int, reason: str) -> HttpResponse:
        actor, seen = operator_in(skill.workspace, request), whole_number(request.POST, "seen", default=skill.version)
        try:
            roll_back_skill(actor=actor, skill=skill, version=number, reason=reason, expected_version=seen)
            messages.success(request, _("Rolled back to version %(number)d.") % {"number": number})
        except Held as held:
            messages.warning(request, str(held))
        return redirect("admin:skills_skill_history", skill.pk)

    def _page(self, request: HttpRequest, name: str, skill: Skill, title: Any, **context: Any) -> HttpResponse:
        context |= {
            "skill": skill,
            "title": f"{skill} · {title}",
            "editable": self.has_change_permission(request, skill),
        }
        return render(request, f"admin/skill_{name}.html", self.admin_site.each_context(request) | context)

    def _act(self, request: HttpRequest, skills: QuerySet[Skill], action: Callable[..., Skill]) -> None:
        self.for_each(request, skills, lambda skill: action(actor=operator_in(skill.workspace, request), skill=skill))

    @admin.action(description=_("Pause"), permissions=["act"])
    def pause(self, request: HttpRequest, skills: QuerySet[Skill]) -> None:
        self._act(request, skills, partial(set_paused, paused=True))

    @admin.action(description=_("Resume"), permissions=["act"])
    def resume(self, request: HttpRequest, skills: QuerySet[Skill]) -> None:
        self._act(request, skills, partial(set_paused, paused=False))

    @admin.action(description=_("Archive"), permissions=["act"])
    def archive(self, request: HttpRequest, skills: QuerySet[Skill]) -> None:
        self._act(request, skills, archive_skill)

    @admin.action(description=_("Restore"), permissions=["act"])
    def restore(self, request: HttpRequest, skills: QuerySet[Skill]) -> None:
        self._act(request, skills, restore_skill)
