from dataclasses import replace
from typing import Any

from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from cadau.api.base import PAGING, View, page_of
from cadau.workspaces.access import Actor
from skills.access.proposals import get_proposal, if_approved, if_merged, list_proposals
from skills.actions.review import approve_proposal, edit_proposal, merge_proposal, reject_proposal
from skills.api import shapes
from skills.api.skills import SkillChangeSerializer
from skills.models.proposal import Cause, Outcome, Proposal

IF_MATCH = OpenApiParameter("If-Match", str, "header", description="The proposal's ETag. A stale one gets 412.")


class ProposalSummarySerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    status = serializers.ChoiceField(Outcome.values)
    cause = serializers.ChoiceField(Cause.values)
    reason = serializers.CharField(allow_blank=True)
    notes = serializers.ListField(child=serializers.CharField())
    author = serializers.CharField(allow_null=True)
    created_at = serializers.DateTimeField()
    skill_id = serializers.IntegerField(allow_null=True, help_text="Null for a new skill until it is published.")
    base_version = serializers.IntegerField(allow_null=True)
    similar_id = serializers.IntegerField(allow_null=True)
    decided_by = serializers.CharField(allow_null=True)
    decided_at = serializers.DateTimeField(allow_null=True)
    comment = serializers.CharField(allow_blank=True)
    published_version = serializers.IntegerField(allow_null=True)


class ProposalSerializer(ProposalSummarySerializer, shapes.ContentSerializer):
    """While it is open, its content is what approving it would publish, with later versions merged in."""

    description = serializers.CharField(allow_blank=True)
    conflicts = serializers.ListField(child=serializers.CharField(), help_text="Newer lines that would give way.")
    findings = shapes.FindingSerializer(many=True)
    merges_into = serializers.IntegerField(allow_null=True, help_text="The skill that a merge would add it to.")


class ProposalChangeSerializer(SkillChangeSerializer):
    reason = None  # type: ignore[assignment]


class DecisionSerializer(serializers.Serializer):
    comment = serializers.CharField(default="", allow_blank=True)


def proposal_response(actor: Actor, proposal: Proposal) -> Response:
    shown: dict[str, Any] = ProposalSummarySerializer(proposal).data
    if not proposal.is_open:
        return Response(shown | shapes.show_content(proposal) | {"conflicts": [], "findings": [], "merges_into": None})
    result, merged = if_approved(actor, proposal), if_merged(actor, proposal)
    shown |= {
        **shapes.show_content(result.content),
        "name": result.document.name,
        "conflicts": result.conflicts,
        "findings": [shapes.show_finding(finding) for finding in result.findings()],
        "merges_into": merged.skill.pk if merged and merged.skill else None,
    }
    return Response(shown, headers={"ETag": f'"{result.stamp}"'})


def seen_stamp(request: Request) -> str | None:
    tag = request.headers.get("If-Match", "*").strip()
    return None if tag == "*" else tag.removeprefix("W/").strip('"')


class ProposalList(View):
    @extend_schema(
        operation_id="list_proposals",
        parameters=[OpenApiParameter("status", enum=[*Outcome.values, "decided"], default="open"), *PAGING],
        responses=page_of(ProposalSummarySerializer),
    )
    def get(self, request: Request) -> Response:
        """What waits in Review, oldest first, or what was decided, latest first."""
        rows = list_proposals(self.actor, request.query_params.get("status") or Outcome.OPEN)
        return self.paged(rows, ProposalSummarySerializer().to_representation)


class ProposalDetail(View):
    @extend_schema(operation_id="get_proposal", responses=ProposalSerializer)
    def get(self, request: Request, proposal_id: int) -> Response:
        return proposal_response(self.actor, get_proposal(self.actor, proposal_id))

    @extend_schema(
        operation_id="edit_proposal",
        parameters=[IF_MATCH],
        request=ProposalChangeSerializer,
        responses=ProposalSerializer,
    )
    def patch(self, request: Request, proposal_id: int) -> Response:
        """Change an open proposal. It stays in Review."""
        proposal = get_proposal(self.actor, proposal_id)
        result = if_approved(self.actor, proposal)
        document = replace(result.document, **self.validated(ProposalChangeSerializer, shown=ProposalSerializer))
        seen = seen_stamp(request) or (None if result.conflicts else result.stamp)
        proposal = edit_proposal(actor=self.actor, proposal=proposal, document=document, seen=seen)
        return proposal_response(self.actor, proposal)


def _decision(name: str, *parameters: OpenApiParameter) -> Any:
    return extend_schema(name, list(parameters), request=DecisionSerializer, responses=ProposalSerializer)


class Decision(View):
    def decide(self, action: Any, proposal_id: int, **options: Any) -> Response:
        proposal = get_proposal(self.actor, proposal_id)
        decided = action(actor=self.actor, proposal=proposal, **self.validated(DecisionSerializer), **options)
        return proposal_response(self.actor, decided)


class Approve(Decision):
    @_decision("approve_proposal", IF_MATCH)
    def post(self, request: Request, proposal_id: int) -> Response:
        """Publish it. A proposal with conflicts needs If-Match."""
        return self.decide(approve_proposal, proposal_id, seen=seen_stamp(request))


class Merge(Decision):
    @_decision("merge_proposal", IF_MATCH)
    def post(self, request: Request, proposal_id: int) -> Response:
        """Add a proposed new skill's lines and files to the skill that it resembles."""
        return self.decide(merge_proposal, proposal_id, seen=seen_stamp(request))


class Reject(Decision):
    @_decision("reject_proposal")
    def post(self, request: Request, proposal_id: int) -> Response:
        return self.decide(reject_proposal, proposal_id)


urlpatterns = [
    path("proposals", ProposalList.as_view(), name="proposals"),
    path("proposals/<int:proposal_id>", ProposalDetail.as_view(), name="proposal"),
    path("proposals/<int:proposal_id>/approve", Approve.as_view(), name="approve_proposal"),
    path("proposals/<int:proposal_id>/merge", Merge.as_view(), name="merge_proposal"),
    path("proposals/<int:proposal_id>/reject", Reject.as_view(), name="reject_proposal"),
]
