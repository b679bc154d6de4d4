"""Accounts and permission groups. Only an operator changes them, or staff could give themselves more."""

from importlib import import_module
from typing import Any

from django.apps import apps
from django.contrib import admin
from django.contrib.auth.models import Group, Permission, User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from cadau.workspaces.actions.accounts import change_account, create_account, issue_password_link, save_group
from cadau.workspaces.console import Console, site_actor
from cadau.workspaces.links import absolute_url

# These register pages that show password hashes and sign-in secrets, and write around the actions.
_before = set(admin.site._registry)
for _app in ("django.contrib.auth", "allauth.account", "allauth.socialaccount"):
    import_module(f"{_app}.admin")
admin.site.unregister(set(admin.site._registry) - _before)

admin.site.site_title = "Cadau"
admin.site.site_header = admin.site.index_title = _("Operator console")
admin.site.disable_action("delete_selected")
for _app, _title in {"audit": _("Audit"), "auth": _("Accounts"), "jobs": _("Jobs"), "skills": _("Skills")}.items():
    apps.get_app_config(_app).verbose_name = _title


class OperatorsConsole(Console):
    allows = ("add", "change")

    def may(self, request: Any, verb: str) -> bool:
        return verb in self.allows and request.user.is_superuser

    def formfield_for_manytomany(self, db_field: Any, request: Any, **options: Any) -> Any:
        if db_field.related_model is Permission:
            options["queryset"] = _permissions_in_use()
        return super().formfield_for_manytomany(db_field, request, **options)


def _permissions_in_use() -> QuerySet[Permission]:
    """Django makes four for every model, and most would do nothing here."""
    codenames = []
    for model, console in admin.site._registry.items():
        writes = () if isinstance(console, OperatorsConsole) else getattr(console, "allows", ())
        acts = ("change",) if console.actions and not isinstance(console, OperatorsConsole) else ()
        codenames += [f"{verb}_{model._meta.model_name}" for verb in ("view", *writes, *acts)]
    return Permission.objects.filter(codename__in=codenames).select_related("content_type")


@admin.register(User)
class Accounts(OperatorsConsole):
    list_display = ["username", "email", "is_active", "is_staff", "is_superuser", "last_login"]
    list_filter = ["is_active", "is_staff", "is_superuser"]
    search_fields = ["username", "email"]
    ordering = ["username"]
    filter_horizontal = ["groups", "user_permissions"]
    actions = ["password_links"]
    _FLAGS = ["is_active", "is_staff", "is_superuser"]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        more = [*self._FLAGS, "groups", "user_permissions", "last_login", "date_joined"] if obj else []
        return ["username", "email", *more]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return ["username", "email", "last_login", "date_joined"] if obj else []

    def write(self, request: HttpRequest, form: Any) -> User:
        typed, user = form.cleaned_data, form.instance
        if user.pk is None:
            return create_account(actor=site_actor(request), **typed)
        flags = {name: typed[name] for name in self._FLAGS}
        rights = {"groups": typed["groups"], "permissions": typed["user_permissions"]}
        change_account(actor=site_actor(request), user=user, **rights, **flags)
        return user

    @admin.action(description=_("Make a password link"), permissions=["change"])
    def password_links(self, request: HttpRequest, users: QuerySet[User]) -> HttpResponse:
        links = {}

        def issue(user: User) -> None:
            links[user] = absolute_url(issue_password_link(actor=site_actor(request), user=user), request)

        self.for_each(request, users, issue)
        context = {**self.admin_site.each_context(request), "title": _("Password links"), "links": links.items()}
        return render(request, "admin/password_links.html", context)


@admin.register(Group)
class Groups(OperatorsConsole):
    fields = ["name", "permissions"]
    filter_horizontal = ["permissions"]
    ordering = ["name"]

    def write(self, request: HttpRequest, form: Any) -> Group:
        save_group(actor=site_actor(request), group=form.instance, permissions=form.cleaned_data["permissions"])
        return form.instance
