"""Sending a message, and all that can be done with its reply."""

from typing import Any

from django.http import HttpResponse
from django.urls import path
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from cadau.api.base import View
from cadau.api.parsers import JSONParser
from cadau.errors import Conflict
from cadau.jobs.access import jobs_for
from cadau.jobs.api.jobs import JobSerializer, show_job
from cadau.workspaces.access import Actor
from conversations.access.conversations import call_of, get_attachment, get_conversation, get_round
from conversations.actions.rounds import answer_confirmation, read_uploads, retry_round, send_message, stop_round
from conversations.agent import live, turn
from conversations.models.conversation import Attachment, Step
from conversations.models.round import Round, Status
from skills.downloads import file_response


class NewMessageSerializer(serializers.Serializer):
    content = serializers.CharField()


class MessageWithFilesSerializer(serializers.Serializer):
    content = serializers.CharField(default="", allow_blank=True)
    files = serializers.ListField(child=serializers.FileField(), default=list)


class SecondTrySerializer(serializers.Serializer):
    content = serializers.CharField(required=False, help_text="Other words for the message that it answers.")


class ConfirmationSerializer(serializers.Serializer):
    id = serializers.IntegerField(min_value=1, help_text="The `id` of the reply's `confirmation`.")
    confirmed = serializers.BooleanField()


class WaitingRequestSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    arguments = serializers.CharField(help_text="The request as JSON, with placeholders for secrets.")


class ReferredSkillSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    slug = serializers.CharField()
    name = serializers.CharField()
    version = serializers.IntegerField()


class AttachmentSerializer(serializers.ModelSerializer):
    class Meta:
        model = Attachment
        fields = ["id", "name", "media_type", "size"]


class ReplySerializer(serializers.Serializer):
    id = serializers.IntegerField()
    reply = serializers.CharField(allow_blank=True)
    status = serializers.ChoiceField(Status.values, help_text="`waiting` is for a confirmation.")
    error = serializers.CharField(allow_blank=True, help_text="Why it failed.")
    skills = ReferredSkillSerializer(many=True)
    intent = serializers.CharField(allow_null=True, help_text="`create` or `update` when a deposit was asked for.")
    job = JobSerializer(allow_null=True)
    confirmation = WaitingRequestSerializer(allow_null=True)
    files = AttachmentSerializer(many=True, help_text="What its tools gave back to download.")


class ReplyWithMaterialSerializer(ReplySerializer):
    material = serializers.CharField(allow_blank=True, help_text="What the model was given before the conversation.")


def _shown(actor: Actor, round: Round) -> dict[str, Any]:
    said = round.messages.filter(role="assistant").values_list("content", flat=True).last()
    if round.status == Status.NO_MODEL:
        said = _("No model is set up, so nobody answers here yet.")
    waiting = round.messages.filter(step=Step.WAITING).first()
    job = jobs_for(actor).filter(pk=round.job_id).first() if round.job_id else None
    files = Attachment.objects.filter(message__round=round, message__role="tool").defer("data")
    return {
        "id": round.pk,
        "reply": live.draft_of(round) or said or "",
        "status": round.status,
        "error": round.error,
        "skills": ReferredSkillSerializer(round.recalled, many=True).data,
        "intent": round.intent or None,
        "job": job and show_job(job),
        "confirmation": waiting and {"id": waiting.pk, **call_of(waiting)},
        "files": AttachmentSerializer(files, many=True).data,
    }


def _played(actor: Actor, round: Round) -> Response:
    turn.play(actor, round)
    return Response(_shown(actor, get_round(actor, round.pk)))


class MessageList(View):
    parser_classes = [JSONParser, MultiPartParser]

    @extend_schema(
        operation_id="send_message",
        request={"application/json": NewMessageSerializer, "multipart/form-data": MessageWithFilesSerializer},
        responses=ReplySerializer,
    )
    def post(self, request: Request, conversation_id: int) -> Response:
        """Send a message and wait for the reply. When the model fails, the answer is a 502 and the message is kept."""
        conversation = get_conversation(self.actor, conversation_id)
        given = self.validated(MessageWithFilesSerializer)
        files = read_uploads(given["files"])
        round = send_message(actor=self.actor, conversation=conversation, content=given["content"], files=files)
        return _played(self.actor, round)


class Confirmation(View):
    @extend_schema(operation_id="answer_confirmation", request=ConfirmationSerializer, responses=ReplySerializer)
    def post(self, request: Request, conversation_id: int) -> Response:
        """Confirm or decline the request that the latest reply waits on, and wait for the rest of the reply."""
        round = get_conversation(self.actor, conversation_id).rounds.last()
        given = self.validated(ConfirmationSerializer)
        if round is None:
            raise Conflict(_("This request is no longer waiting for an answer."))
        answer_confirmation(actor=self.actor, round=round, step_id=given["id"], confirmed=given["confirmed"])
        return _played(self.actor, round)


class ReplyDetail(View):
    @extend_schema(operation_id="get_reply", responses=ReplyWithMaterialSerializer)
    def get(self, request: Request, round_id: int) -> Response:
        """A reply as it stands, also while it is being written, and the material that it was given."""
        round = get_round(self.actor, round_id)
        return Response(_shown(self.actor, round) | {"material": round.material})


class Stop(View):
    @extend_schema(operation_id="stop_reply", request=None, responses=ReplySerializer)
    def post(self, request: Request, round_id: int) -> Response:
        """Stop a reply. What it has written stays."""
        stop_round(actor=self.actor, round=get_round(self.actor, round_id))
        return Response(_shown(self.actor, get_round(self.actor, round_id)))


class Retry(View):
    @extend_schema(operation_id="retry_reply", request=SecondTrySerializer, responses=ReplySerializer)
    def post(self, request: Request, round_id: int) -> Response:
        """Write the latest reply again, and wait for it. A request that changed something is not sent again."""
        round = get_round(self.actor, round_id)
        return _played(self.actor, retry_round(actor=self.actor, round=round, **self.validated(SecondTrySerializer)))


class Download(View):
    @extend_schema(operation_id="download_attachment", responses={(200, "application/octet-stream"): bytes})
    def get(self, request: Request, attachment_id: int) -> HttpResponse:
        """A file that you sent or a tool gave back."""
        file = get_attachment(self.actor, attachment_id)
        return file_response(file.name, bytes(file.data))


urlpatterns = [
    path("conversations/<int:conversation_id>/messages", MessageList.as_view(), name="messages"),
    path("conversations/<int:conversation_id>/confirmation", Confirmation.as_view(), name="confirmation"),
    path("replies/<int:round_id>", ReplyDetail.as_view(), name="reply"),
    path("replies/<int:round_id>/stop", Stop.as_view(), name="stop_reply"),
    path("replies/<int:round_id>/retry", Retry.as_view(), name="retry_reply"),
    path("attachments/<int:attachment_id>", Download.as_view(), name="attachment"),
]
