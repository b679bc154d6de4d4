from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from cadau.api.base import View
from skills.access.skills import get_skill, get_version
from skills.access.withdrawal import plan_withdrawal, recipients_of
from skills.actions.purge import Purged, purge_value
from skills.actions.usage import flush_uses
from skills.actions.withdrawal import withdraw_version


class PurgeSerializer(serializers.Serializer):
    value = serializers.CharField()


class PurgedSerializer(serializers.Serializer):
    skill_ids = serializers.SerializerMethodField()
    versions = serializers.IntegerField()
    files = serializers.IntegerField()
    proposals = serializers.IntegerField()
    compacted = serializers.BooleanField(help_text="If false, the database's files keep the old bytes: purge again.")

    def get_skill_ids(self, purged: Purged) -> list[int]:
        return [skill.pk for skill in purged.skills]


class WithdrawSerializer(serializers.Serializer):
    leaked_value = serializers.CharField(default="", allow_blank=True, help_text="A value to purge as well.")


class RecipientSerializer(serializers.Serializer):
    person = serializers.CharField(allow_null=True)
    token_name = serializers.CharField(allow_blank=True)
    door = serializers.CharField()
    times = serializers.IntegerField()
    first_at = serializers.DateTimeField()
    last_at = serializers.DateTimeField()


class WithdrawalSerializer(serializers.Serializer):
    versions = serializers.ListField(child=serializers.IntegerField(), help_text="All that have this content.")
    withdrawn = serializers.BooleanField()
    current_version = serializers.IntegerField()
    paused = serializers.BooleanField()
    recipients = RecipientSerializer(many=True)
    purged = PurgedSerializer(allow_null=True)


class Withdraw(View):
    @extend_schema(operation_id="get_withdrawal", responses=WithdrawalSerializer)
    def get(self, request: Request, skill_id: int, number: int) -> Response:
        """Who received a version, and whether it is withdrawn. It needs the admin role."""
        return self._answer(skill_id, number, None)

    @extend_schema(operation_id="withdraw_version", request=WithdrawSerializer, responses=WithdrawalSerializer)
    def post(self, request: Request, skill_id: int, number: int) -> Response:
        """Take a version out of use, and list who received it. It needs the admin role, and can be repeated."""
        skill = get_skill(self.actor, skill_id)
        purged = withdraw_version(actor=self.actor, skill=skill, version=number, **self.validated(WithdrawSerializer))
        return self._answer(skill_id, number, purged)

    def _answer(self, skill_id: int, number: int, purged: Purged | None) -> Response:
        skill = get_skill(self.actor, skill_id)
        versions = plan_withdrawal(self.actor, skill, number).versions
        flush_uses()
        answer: dict[str, Any] = {
            "versions": versions,
            "withdrawn": get_version(skill, number).withdrawn_at is not None,
            "current_version": skill.version,
            "paused": skill.paused,
            "recipients": recipients_of(self.actor, skill, versions),
            "purged": purged,
        }
        return Response(WithdrawalSerializer(answer).data)


class Purge(View):
    @extend_schema(operation_id="purge_value", request=PurgeSerializer, responses=PurgedSerializer)
    def post(self, request: Request) -> Response:
        """Erase a leaked value from the whole workspace, for good. It needs the admin role."""
        return Response(PurgedSerializer(purge_value(actor=self.actor, **self.validated(PurgeSerializer))).data)


urlpatterns = [
    path("skills/<int:skill_id>/versions/<int:number>/withdraw", Withdraw.as_view(), name="withdraw"),
    path("purge", Purge.as_view(), name="purge"),
]
