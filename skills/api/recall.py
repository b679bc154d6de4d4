from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from cadau.api.base import View
from cadau.workspaces.actions.spending import admit
from cadau.workspaces.models.workspace import RecallMode
from skills.actions.recall import recall
from skills.api import shapes
from skills.recall.candidates import Reason


def _words() -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField())


class RecallRequestSerializer(serializers.Serializer):
    message = serializers.CharField()
    previous = serializers.ListField(
        child=serializers.IntegerField(),
        required=False,
        max_length=100,
        help_text="The ids of the last round's skills, which a follow-up keeps.",
    )
    explain = serializers.BooleanField(required=False, help_text="Also say why.")
    selector = serializers.BooleanField(required=False, help_text="False leaves the model's selector out.")


class MatchedSerializer(serializers.Serializer):
    name = _words()
    applicable = _words()
    body = _words()
    not_applicable = _words()


class CandidateSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    slug = serializers.CharField()
    name = serializers.CharField()
    recalled = serializers.BooleanField()
    reason = serializers.ChoiceField([reason.value for reason in Reason])
    chance = serializers.FloatField(help_text="The ranker's estimate, from 0 to 1, that the message wants this skill.")
    similarity = serializers.FloatField(allow_null=True)
    phrase = serializers.CharField(allow_blank=True, help_text="The trigger phrase, or the exclusion that vetoed.")
    matched = MatchedSerializer(help_text="The message's words that each part of the skill has.")


class SelectorSerializer(serializers.Serializer):
    verdict = serializers.ChoiceField(["not_asked", "chose", "none", "failed"])
    failure = serializers.CharField(allow_blank=True)


class EmbeddingsSerializer(serializers.Serializer):
    used = serializers.BooleanField()
    failure = serializers.CharField(allow_blank=True)


class ExplanationSerializer(serializers.Serializer):
    mode = serializers.ChoiceField(RecallMode.values)
    candidates = CandidateSerializer(many=True)
    selector = SelectorSerializer()
    embeddings = EmbeddingsSerializer()


class RecallSerializer(serializers.Serializer):
    skills = shapes.SkillSummarySerializer(many=True)
    material = serializers.CharField(allow_blank=True, help_text="The catalog and this round's bodies, for a model.")
    explanation = ExplanationSerializer(required=False)


class RecallView(View):
    @extend_schema(operation_id="recall", request=RecallRequestSerializer, responses=RecallSerializer)
    def post(self, request: Request) -> Response:
        """The skills that a message needs, best first and at most three. A read-only token may ask."""
        asked = self.validated(RecallRequestSerializer)
        if asked.get("selector", True):
            admit(self.actor)
        found = recall(actor=self.actor, **asked)
        answer = {"skills": [shapes.show_summary(skill) for skill in found.skills], "material": found.material}
        return Response(answer | ({"explanation": found.explanation} if found.explanation else {}))


urlpatterns = [path("recall", RecallView.as_view(), name="recall")]
