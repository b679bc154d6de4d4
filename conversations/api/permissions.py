"""For admins: allowed hosts, secrets and their grants, and script approvals."""

from typing import Any

from django.urls import path
from django.utils.translation import gettext_lazy
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from cadau.api.base import PAGING, View, page_of
from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role
from conversations.access.permissions import SecretEntry, allowed_hosts, get_secret, grants_in, is_approved, secrets_in
from conversations.actions import permissions
from conversations.models.permissions import AllowedHost, Grant, pack_digest, scripts_in
from skills.access.skills import get_skill
from skills.models.skill import Skill


class AllowedHostSerializer(serializers.ModelSerializer):
    class Meta:
        model = AllowedHost
        fields = ["id", "host", "confirm_changes"]


class SecretValueSerializer(serializers.Serializer):
    value = serializers.CharField(default="", help_text="Leave it out to keep the stored one. A new host needs it.")
    hosts = serializers.ListField(child=serializers.CharField(), max_length=100)


class GranteeSerializer(serializers.Serializer):
    grantee = serializers.RegexField(
        r"^(agent|skill):[0-9]+$",
        help_text="`agent:ID` or `skill:ID`.",
        error_messages={"invalid": gettext_lazy("Write it as agent:ID or skill:ID.")},
    )


class GrantSerializer(GranteeSerializer):
    id = serializers.IntegerField()


class SecretSerializer(serializers.Serializer):
    name = serializers.CharField()
    hosts = serializers.ListField(child=serializers.CharField())
    is_set = serializers.BooleanField()
    grants = GrantSerializer(many=True)


class DigestSerializer(serializers.Serializer):
    digest = serializers.CharField(help_text="The hash of all the skill's files.")


class ScriptApprovalSerializer(DigestSerializer):
    approved = serializers.BooleanField()
    scripts = serializers.ListField(child=serializers.CharField())


def _secret(entry: SecretEntry, grants: list[Grant]) -> dict[str, Any]:
    own = [{"id": grant.pk, "grantee": grant.grantee} for grant in grants if grant.secret == entry.name]
    return {"name": entry.name, "hosts": entry.hosts, "is_set": entry.is_set, "grants": own}


def _one_secret(actor: Actor, name: str) -> Response:
    return Response(_secret(get_secret(actor, name), list(grants_in(actor).filter(secret=name))))


def _approval(actor: Actor, skill: Skill) -> Response:
    files = skill.files
    return Response({"digest": pack_digest(files), "approved": is_approved(actor, skill), "scripts": scripts_in(files)})


class HostList(View):
    @extend_schema(operation_id="list_hosts", parameters=PAGING, responses=page_of(AllowedHostSerializer))
    def get(self, request: Request) -> Response:
        """The hosts that agents may call."""
        self.actor.require(Role.ADMIN)
        return self.paged(allowed_hosts(self.actor), lambda row: AllowedHostSerializer(row).data)

    @extend_schema(operation_id="allow_host", request=AllowedHostSerializer, responses=AllowedHostSerializer)
    def post(self, request: Request) -> Response:
        """Allow a host, or change whether the user confirms each change to it."""
        self.actor.require_write(Role.ADMIN)
        row = permissions.allow_host(actor=self.actor, **self.validated(AllowedHostSerializer))
        return Response(AllowedHostSerializer(row).data)


class HostDetail(View):
    @extend_schema(operation_id="remove_host", responses={204: None})
    def delete(self, request: Request, host_id: int) -> Response:
        """Stop agents from calling a host."""
        permissions.remove_host(actor=self.actor, host_id=host_id)
        return Response(status=204)


class SecretList(View):
    @extend_schema(operation_id="list_secrets", parameters=PAGING, responses=page_of(SecretSerializer))
    def get(self, request: Request) -> Response:
        """The workspace's secrets. No answer ever holds a value."""
        self.actor.require(Role.ADMIN)
        grants = list(grants_in(self.actor))
        return self.paged(list(secrets_in(self.actor.workspace).values()), lambda entry: _secret(entry, grants))


class SecretDetail(View):
    @extend_schema(operation_id="store_secret", request=SecretValueSerializer, responses=SecretSerializer)
    def put(self, request: Request, name: str) -> Response:
        """Store a secret, or replace its value and hosts."""
        self.actor.require_write(Role.ADMIN)
        permissions.store_secret(actor=self.actor, name=name, replace=True, **self.validated(SecretValueSerializer))
        return _one_secret(self.actor, name)

    @extend_schema(operation_id="delete_secret", responses={204: None})
    def delete(self, request: Request, name: str) -> Response:
        """Delete a secret and its grants."""
        permissions.delete_secret(actor=self.actor, name=name)
        return Response(status=204)


class GrantList(View):
    @extend_schema(operation_id="grant_secret", request=GranteeSerializer, responses=SecretSerializer)
    def post(self, request: Request, name: str) -> Response:
        """Let an agent, or a skill that declares the secret, use it."""
        self.actor.require_write(Role.ADMIN)
        permissions.grant_secret(actor=self.actor, name=name, **self.validated(GranteeSerializer))
        return _one_secret(self.actor, name)


class GrantDetail(View):
    @extend_schema(operation_id="revoke_grant", responses={204: None})
    def delete(self, request: Request, name: str, grant_id: int) -> Response:
        """Take a grant back. It holds at once, also for a reply that is under way."""
        permissions.revoke_grant(actor=self.actor, name=name, grant_id=grant_id)
        return Response(status=204)


class Approval(View):
    @extend_schema(operation_id="get_script_approval", responses=ScriptApprovalSerializer)
    def get(self, request: Request, skill_id: int) -> Response:
        """Whether the scripts of a skill may run. Any member can ask."""
        return _approval(self.actor, get_skill(self.actor, skill_id))

    @extend_schema(operation_id="approve_scripts", request=DigestSerializer, responses=ScriptApprovalSerializer)
    def put(self, request: Request, skill_id: int) -> Response:
        """Approve exactly the files that `digest` stands for. When they have changed, the answer is a 412."""
        skill = get_skill(self.actor, skill_id)
        self.actor.require_write(Role.ADMIN)
        permissions.approve_scripts(
            actor=self.actor, skill=skill, **self.validated(DigestSerializer, shown=ScriptApprovalSerializer)
        )
        return _approval(self.actor, skill)

    @extend_schema(operation_id="revoke_scripts", responses={204: None})
    def delete(self, request: Request, skill_id: int) -> Response:
        """Take the approval back."""
        permissions.revoke_scripts(actor=self.actor, skill=get_skill(self.actor, skill_id))
        return Response(status=204)


urlpatterns = [
    path("hosts", HostList.as_view(), name="hosts"),
    path("hosts/<int:host_id>", HostDetail.as_view(), name="host"),
    path("secrets", SecretList.as_view(), name="secrets"),
    path("secrets/<slug:name>", SecretDetail.as_view(), name="secret"),
    path("secrets/<slug:name>/grants", GrantList.as_view(), name="grants"),
    path("secrets/<slug:name>/grants/<int:grant_id>", GrantDetail.as_view(), name="grant"),
    path("skills/<int:skill_id>/script-approval", Approval.as_view(), name="script_approval"),
]
