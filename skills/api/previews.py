"""What the editor and Review show before anything is published."""

from django.urls import path
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from cadau.api.base import View
from cadau.errors import Conflict
from skills.access.files import findings_for
from skills.access.proposals import Result, get_proposal, if_approved, if_merged, past_changes
from skills.actions.effects import effect_of
from skills.api import shapes
from skills.api.trigger_tests import TriedChangeSerializer, TriggerEffectSerializer, tried_change
from skills.models.proposal import Proposal

DECISIONS = ("approve", "merge")


class CheckedChangeSerializer(TriedChangeSerializer):
    permissions = shapes.PermissionsSerializer(required=False)


class FindingsSerializer(serializers.Serializer):
    findings = shapes.FindingSerializer(many=True)


class DecisionQuerySerializer(serializers.Serializer):
    decision = serializers.ChoiceField(DECISIONS, default="approve")


class ProposalPreviewSerializer(serializers.Serializer):
    changes = shapes.ChangeSerializer(many=True)
    effect = TriggerEffectSerializer(allow_null=True, help_text="On the trigger tests. Null once it is decided.")


class Check(View):
    @extend_schema(operation_id="check_skill", request=CheckedChangeSerializer, responses=FindingsSerializer)
    def post(self, request: Request) -> Response:
        """The findings that a change to a skill, or a new skill, would have. Nothing is stored."""
        skill, document = tried_change(self, CheckedChangeSerializer)
        findings = findings_for(document, skill.files if skill else {})
        return Response({"findings": list(map(shapes.show_finding, findings))})


class ProposalPreview(View):
    @extend_schema(
        operation_id="preview_proposal",
        parameters=[OpenApiParameter("decision", enum=DECISIONS, default="approve")],
        responses=ProposalPreviewSerializer,
    )
    def get(self, request: Request, proposal_id: int) -> Response:
        """The diff that approving or merging it would publish. For a decided one, what it asked for."""
        proposal = get_proposal(self.actor, proposal_id)
        decision = self.validated(DecisionQuerySerializer, request.query_params)["decision"]
        if not proposal.is_open:
            return Response({"changes": list(map(shapes.show_change, past_changes(proposal))), "effect": None})
        result = self.result_of(proposal, decision)
        effect = effect_of(actor=self.actor, skill=result.skill, document=result.document, extra_tests=proposal.tests)
        changes = list(map(shapes.show_change, result.changes()))
        return Response({"changes": changes, "effect": TriggerEffectSerializer(effect).data})

    def result_of(self, proposal: Proposal, decision: str) -> Result:
        result = (if_merged if decision == "merge" else if_approved)(self.actor, proposal)
        if result is None:
            raise Conflict(_("There is no similar, editable skill to merge this into."))
        return result


urlpatterns = [
    path("skills/check", Check.as_view(), name="check_skill"),
    path("proposals/<int:proposal_id>/preview", ProposalPreview.as_view(), name="preview_proposal"),
]
