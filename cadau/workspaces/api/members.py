from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from cadau.api.base import PAGING, View, page_of
from cadau.workspaces.access import people_in
from cadau.workspaces.models.token import Scope
from cadau.workspaces.models.workspace import Role


class MemberSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    username = serializers.CharField()


class CallerSerializer(serializers.Serializer):
    user = MemberSerializer()
    workspace = serializers.CharField(source="workspace.slug")
    role = serializers.ChoiceField(Role.values)
    scope = serializers.ChoiceField([Scope.READ.value, Scope.WRITE.value], source="token.scope")
    expires_at = serializers.DateTimeField(source="token.expires_at", allow_null=True)


class Me(View):
    @extend_schema(operation_id="get_caller", tags=["members"], responses=CallerSerializer)
    def get(self, request: Request) -> Response:
        """Whose token this is, and what it may do."""
        return Response(CallerSerializer(self.actor).data)


class MemberList(View):
    @extend_schema(operation_id="list_members", parameters=PAGING, responses=page_of(MemberSerializer))
    def get(self, request: Request) -> Response:
        return self.paged(people_in(self.actor), lambda person: MemberSerializer(person).data)


urlpatterns = [path("me", Me.as_view(), name="me"), path("members", MemberList.as_view(), name="members")]
