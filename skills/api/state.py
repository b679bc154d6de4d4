"""What changes about a skill without making a version."""

from django.urls import path
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from cadau.api.base import View
from cadau.errors import Invalid
from cadau.workspaces.access import people_in
from skills.access.skills import get_skill
from skills.actions.state import restore_skill, set_owner, set_paused
from skills.api.shapes import SkillSummarySerializer, show_summary


class OwnerSerializer(serializers.Serializer):
    owner_id = serializers.IntegerField(allow_null=True, help_text="A member's id, or null for nobody.")


class Pause(View):
    @extend_schema(operation_id="pause_skill", request=None, responses=SkillSummarySerializer)
    def post(self, request: Request, skill_id: int) -> Response:
        """Keep the skill in the list and away from every agent."""
        return Response(show_summary(set_paused(actor=self.actor, skill=get_skill(self.actor, skill_id), paused=True)))


class Resume(View):
    @extend_schema(operation_id="resume_skill", request=None, responses=SkillSummarySerializer)
    def post(self, request: Request, skill_id: int) -> Response:
        return Response(show_summary(set_paused(actor=self.actor, skill=get_skill(self.actor, skill_id), paused=False)))


class Restore(View):
    @extend_schema(operation_id="restore_skill", request=None, responses=SkillSummarySerializer)
    def post(self, request: Request, skill_id: int) -> Response:
        """Bring an archived skill back, unless another has taken its name."""
        return Response(show_summary(restore_skill(actor=self.actor, skill=get_skill(self.actor, skill_id))))


class Owner(View):
    @extend_schema(operation_id="set_owner", request=OwnerSerializer, responses=SkillSummarySerializer)
    def put(self, request: Request, skill_id: int) -> Response:
        skill = get_skill(self.actor, skill_id)
        wanted = self.validated(OwnerSerializer)["owner_id"]
        owner = next((person for person in people_in(self.actor) if person.pk == wanted), None)
        if owner is None and wanted is not None:
            raise Invalid(_("The owner must be a member of the workspace."), field="owner_id")
        return Response(show_summary(set_owner(actor=self.actor, skill=skill, owner=owner)))


urlpatterns = [
    path("skills/<int:skill_id>/pause", Pause.as_view(), name="pause"),
    path("skills/<int:skill_id>/resume", Resume.as_view(), name="resume"),
    path("skills/<int:skill_id>/restore", Restore.as_view(), name="restore"),
    path("skills/<int:skill_id>/owner", Owner.as_view(), name="owner"),
]
