from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from cadau.api.base import View
from cadau.jobs.api.jobs import JobSerializer, show_job
from conversations.access.conversations import get_conversation
from conversations.access.deposits import get_deposit
from conversations.actions.deposits import discard_preview, start_deposit, undo_deposit
from conversations.actions.publishing import publish_preview
from conversations.models.deposit import Deposit
from skills.access.skills import get_skill


class DepositRequestSerializer(serializers.Serializer):
    skill_id = serializers.IntegerField(required=False, allow_null=True, help_text="The skill to update.")
    preview = serializers.BooleanField(default=False, help_text="Keep the draft private until it is published.")


class DepositDraftSerializer(serializers.Serializer):
    name = serializers.CharField()
    description = serializers.CharField()
    body_markdown = serializers.CharField(source="body")


class DepositSerializer(serializers.Serializer):
    job_id = serializers.IntegerField()
    conversation_id = serializers.IntegerField()
    outcome = serializers.CharField(allow_blank=True, help_text="Empty until its job is done.")
    notes = serializers.ListField(child=serializers.CharField())
    skill_id = serializers.IntegerField(allow_null=True)
    version = serializers.IntegerField(allow_null=True)
    proposal_id = serializers.IntegerField(allow_null=True)
    draft = DepositDraftSerializer(source="draft.document", allow_null=True, help_text="Only while it is a preview.")


def show_deposit(deposit: Deposit) -> Any:
    return DepositSerializer(deposit).data


class StartDeposit(View):
    @extend_schema(operation_id="deposit", request=DepositRequestSerializer, responses={202: JobSerializer})
    def post(self, request: Request, conversation_id: int) -> Response:
        """Make a skill of the conversation, or update one from it."""
        conversation = get_conversation(self.actor, conversation_id)
        asked = self.validated(DepositRequestSerializer)
        skill = None if asked.get("skill_id") is None else get_skill(self.actor, asked["skill_id"])
        job = start_deposit(actor=self.actor, conversation=conversation, skill=skill, preview=asked["preview"])
        return Response(show_job(job), status=202)


class DepositDetail(View):
    @extend_schema(operation_id="get_deposit", responses=DepositSerializer)
    def get(self, request: Request, job_id: int) -> Response:
        """What came of a deposit, by its job's id."""
        return Response(show_deposit(get_deposit(self.actor, job_id)))

    @extend_schema(operation_id="discard_deposit", responses={204: None})
    def delete(self, request: Request, job_id: int) -> Response:
        """Discard a preview."""
        discard_preview(actor=self.actor, deposit=get_deposit(self.actor, job_id))
        return Response(status=204)


class PublishDeposit(View):
    @extend_schema(operation_id="publish_deposit", request=None, responses=DepositSerializer)
    def post(self, request: Request, job_id: int) -> Response:
        """Publish a preview. Like any deposit, it may be held for Review."""
        return Response(show_deposit(publish_preview(actor=self.actor, deposit=get_deposit(self.actor, job_id))))


class UndoDeposit(View):
    @extend_schema(operation_id="undo_deposit", request=None, responses=DepositSerializer)
    def post(self, request: Request, job_id: int) -> Response:
        """Archive the skill that it made, or roll back the one that it updated."""
        undo_deposit(actor=self.actor, deposit=get_deposit(self.actor, job_id))
        return Response(show_deposit(get_deposit(self.actor, job_id)))


urlpatterns = [
    path("conversations/<int:conversation_id>/deposit", StartDeposit.as_view(), name="start_deposit"),
    path("deposits/<int:job_id>", DepositDetail.as_view(), name="deposit"),
    path("deposits/<int:job_id>/publish", PublishDeposit.as_view(), name="publish_deposit"),
    path("deposits/<int:job_id>/undo", UndoDeposit.as_view(), name="undo_deposit"),
]
