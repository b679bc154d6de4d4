from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from cadau.api.base import View
from skills.access.skills import get_skill, get_version
from skills.actions.ratings import rate


class RatingSerializer(serializers.Serializer):
    helpful = serializers.BooleanField(allow_null=True, help_text="Null takes your rating back.")
    version = serializers.IntegerField(min_value=1, required=False, help_text="By default, the current one.")


class SkillRating(View):
    @extend_schema(operation_id="rate_skill", request=RatingSerializer, responses={204: None})
    def put(self, request: Request, skill_id: int) -> Response:
        """Give a version a thumb up or down. Each person's latest counts."""
        skill = get_skill(self.actor, skill_id)
        wanted = self.validated(RatingSerializer)
        version = get_version(skill, wanted.get("version", skill.version))
        rate(actor=self.actor, versions={skill.pk: version.version}, helpful=wanted["helpful"])
        return Response(status=204)


urlpatterns = [path("skills/<int:skill_id>/rating", SkillRating.as_view(), name="rating")]
