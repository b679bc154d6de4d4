from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from cadau.api.base import View
from cadau.workspaces.models.workspace import Role
from conversations.actions.importing import import_conversations
from conversations.transcripts.reading import check_size, read_transcripts


class TranscriptUploadSerializer(serializers.Serializer):
    file = serializers.FileField()
    choose = serializers.ListField(
        child=serializers.IntegerField(), default=list, help_text="The `index` of each one to import. All by default."
    )
    preview = serializers.BooleanField(default=False, help_text="List what the file holds, and store nothing.")


class ImportedConversationSerializer(serializers.Serializer):
    id = serializers.IntegerField(allow_null=True, help_text="Null in a preview.")
    index = serializers.IntegerField(help_text="Its place in the file, from 0.")
    title = serializers.CharField(allow_blank=True)


class ImportedConversationsSerializer(serializers.Serializer):
    conversations = ImportedConversationSerializer(many=True)


class ImportConversations(View):
    parser_classes = [MultiPartParser]

    @extend_schema(
        operation_id="import_conversations",
        request=TranscriptUploadSerializer,
        responses=ImportedConversationsSerializer,
    )
    def post(self, request: Request) -> Response:
        """Import a Claude Code, Codex, ChatGPT, Open WebUI, OpenAI, Anthropic or ShareGPT file, or a chat as text."""
        self.actor.require_write(Role.VIEWER)
        asked = self.validated(TranscriptUploadSerializer)
        check_size(asked["file"].size)
        transcripts = read_transcripts(asked["file"].read())
        if asked["preview"]:
            listed = [{"id": None, "index": index, "title": one.title} for index, one in enumerate(transcripts)]
        else:
            stored = import_conversations(actor=self.actor, transcripts=transcripts, chosen=asked["choose"])
            places = list(dict.fromkeys(asked["choose"])) or range(len(stored))
            listed = [{"id": one.pk, "index": at, "title": one.title} for at, one in zip(places, stored, strict=True)]
        return Response({"conversations": listed})


urlpatterns = [path("conversations/import", ImportConversations.as_view(), name="import_conversations")]
