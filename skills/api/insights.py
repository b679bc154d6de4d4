from dataclasses import dataclass
from typing import Any

from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from cadau.api.base import PAGING, View, page_of
from cadau.query import optional_id
from skills.access.health import KINDS, Checkup
from skills.access.insights import MAX_DAYS, usage_report
from skills.access.skills import get_skill


class UsageDaySerializer(serializers.Serializer):
    date = serializers.DateField()
    recalls = serializers.IntegerField()
    new_versions = serializers.IntegerField()
    version = serializers.IntegerField(allow_null=True, help_text="In a skill's report, the day's last new version.")


class TallySerializer(serializers.Serializer):
    id = serializers.IntegerField(help_text="A skill's id, or in one skill's report a version's number.")
    name = serializers.CharField()
    recalls = serializers.IntegerField()
    up = serializers.IntegerField()
    down = serializers.IntegerField()


class UsageReportSerializer(serializers.Serializer):
    recalls = serializers.IntegerField()
    recalls_before = serializers.IntegerField(help_text="In the same length of time before this period.")
    skills_recalled = serializers.IntegerField()
    up = serializers.IntegerField()
    down = serializers.IntegerField()
    sources = serializers.DictField(child=serializers.IntegerField(), help_text="Recalls by door; page is Messages.")
    days = UsageDaySerializer(many=True)
    tallies = TallySerializer(many=True, help_text="The ten most recalled skills, or a skill's ten latest versions.")


class TroubleSerializer(serializers.Serializer):
    kind = serializers.ChoiceField(list(KINDS))
    skill_id = serializers.IntegerField()
    name = serializers.CharField()
    detail = serializers.CharField()


@dataclass(frozen=True)
class _Lines:
    """Only the page that is asked for loads its skills."""

    checkup: Checkup

    def __getitem__(self, part: slice) -> list[dict[str, Any]]:
        lines = [line for kind in KINDS for line in self.checkup.lines(kind)]
        return [
            {"kind": kind, "skill_id": skill.pk, "name": skill.name, "detail": detail}
            for kind, skill, detail, _fix in self.checkup.explain(lines[part])
        ]


class Usage(View):
    @extend_schema(
        operation_id="get_insights",
        parameters=[
            OpenApiParameter("days", {"type": "integer", "minimum": 1, "maximum": MAX_DAYS, "default": 30}),
            OpenApiParameter("skill", int, description="A skill's id. By default, the whole workspace."),
        ],
        responses=UsageReportSerializer,
    )
    def get(self, request: Request) -> Response:
        """Recalls by day (UTC) and by source, and thumbs up and down."""
        query = request.query_params
        skill = get_skill(self.actor, skill_id) if (skill_id := optional_id(query, "skill")) else None
        return Response(UsageReportSerializer(usage_report(self.actor, query, skill)).data)


class Health(View):
    @extend_schema(operation_id="list_troubles", parameters=PAGING, responses=page_of(TroubleSerializer))
    def get(self, request: Request) -> Response:
        """The skills that need attention, the most pressing first."""
        return self.paged(_Lines(Checkup(self.actor)), dict)


urlpatterns = [
    path("insights", Usage.as_view(), name="insights"),
    path("insights/health", Health.as_view(), name="health"),
]
