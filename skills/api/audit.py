from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from audit.events import Action
from audit.export import as_dict
from cadau.api.base import PAGING, View, page_of
from cadau.workspaces.links import absolute_url
from skills.access.audit import page_of_events


class EventSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    created_at = serializers.DateTimeField()
    actor = serializers.CharField(help_text="A user name, or Cadau for its own work.")
    door = serializers.CharField(help_text="How the actor came in: page, api, mcp, admin and so on.")
    action = serializers.CharField()
    target_type = serializers.CharField()
    target_id = serializers.IntegerField(allow_null=True)
    target = serializers.CharField(allow_blank=True, help_text="The target's name at the time.")
    skill_id = serializers.IntegerField(allow_null=True)
    detail = serializers.DictField()
    request_id = serializers.CharField(allow_blank=True)


class EventList(View):
    @extend_schema(
        operation_id="list_audit_events",
        parameters=[
            OpenApiParameter("skill", int, description="A skill's id."),
            OpenApiParameter("actor", description="A user name."),
            OpenApiParameter("action", enum=Action.values),
            OpenApiParameter("since", {"type": "string", "format": "date"}, description="The first day (UTC)."),
            OpenApiParameter("until", {"type": "string", "format": "date"}, description="The last day (UTC)."),
            OpenApiParameter("before", int, description="Only events older than the one with this id."),
            *[parameter for parameter in PAGING if parameter.name == "page_size"],
        ],
        responses=page_of(EventSerializer),
    )
    def get(self, request: Request) -> Response:
        """The audit trail, newest first. It needs the admin role."""
        page = page_of_events(self.actor, request.query_params)
        here = absolute_url(request.get_full_path(), request)
        following = replace_query_param(here, "before", page.older) if page.older else None
        return Response({"results": [as_dict(event) for event in page.rows], "next": following})


urlpatterns = [path("audit", EventList.as_view(), name="audit")]
