import re
from typing import Any

from django.urls import path
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from cadau.api.base import PAGING, View, page_of
from cadau.errors import Invalid, Stale
from skills.access.changes import compare, versions_to_compare
from skills.access.listing import STATES, list_skills
from skills.access.skills import function_types, get_skill, get_version, versions_of
from skills.actions.drafts import Origin
from skills.actions.skills import copy_skill, create_skill, require_version, roll_back_skill, update_skill
from skills.actions.state import archive_skill
from skills.api import shapes
from skills.models.content import Source
from skills.models.skill import Skill
from skills.pack.document import Document

IF_MATCH = OpenApiParameter("If-Match", str, "header", description="The skill's ETag. A stale one gets 412.")
VERSION = {"type": "integer", "minimum": 1, "maximum": 2**31 - 1}
# Proxies that compress an answer mark its ETag as weak.
_ETAG = re.compile(r'(?:W/)?"?(\d{1,9})"?', re.ASCII)


class SkillChangeSerializer(serializers.Serializer):
    name = serializers.CharField(required=False)
    description = serializers.CharField(required=False, allow_blank=True, help_text="The trigger notes.")
    body_markdown = serializers.CharField(source="body", required=False, allow_blank=True, trim_whitespace=False)
    permissions = shapes.PermissionsSerializer(required=False)
    reason = serializers.CharField(default="", allow_blank=True, help_text="Why, for the history.")


class NewSkillSerializer(SkillChangeSerializer):
    name = serializers.CharField()


class RollbackSerializer(serializers.Serializer):
    version = serializers.IntegerField(min_value=1)
    reason = serializers.CharField(default="", allow_blank=True)


class DiffSerializer(serializers.Serializer):
    from_version = serializers.IntegerField(allow_null=True)
    to_version = serializers.IntegerField()
    changes = shapes.ChangeSerializer(many=True)


class FunctionTypeSerializer(serializers.Serializer):
    name = serializers.CharField()


def skill_response(skill: Skill, status: int = 200) -> Response:
    return Response(shapes.show_skill(skill), status, headers={"ETag": f'"{skill.version}"'})


def expected_version(request: Request) -> int | None:
    wanted = request.headers.get("If-Match", "*").strip()
    if wanted == "*":
        return None
    if match := _ETAG.fullmatch(wanted):
        return int(match[1])
    raise Stale(_("If-Match is not an ETag that this skill ever had."))


class SkillList(View):
    @extend_schema(
        operation_id="list_skills",
        parameters=[
            OpenApiParameter("q", description="Words to search for."),
            OpenApiParameter("source", enum=Source.values),
            OpenApiParameter("function_type"),
            OpenApiParameter("state", enum=list(STATES), description="By default, active and paused skills."),
            *PAGING,
        ],
        responses=page_of(shapes.SkillSummarySerializer),
    )
    def get(self, request: Request) -> Response:
        return self.paged(list_skills(self.actor, request.query_params), shapes.show_summary)

    @extend_schema(operation_id="create_skill", request=NewSkillSerializer, responses={201: shapes.SkillSerializer})
    def post(self, request: Request) -> Response:
        fields: dict[str, Any] = {"description": "", "body": ""} | self.validated(
            NewSkillSerializer, shown=shapes.SkillSerializer
        )
        origin = Origin(fields.pop("reason"))
        return skill_response(create_skill(actor=self.actor, document=Document(**fields), origin=origin), 201)


class SkillDetail(View):
    @extend_schema(operation_id="get_skill", responses=shapes.SkillSerializer)
    def get(self, request: Request, skill_id: int) -> Response:
        """The ETag is the version. Pausing, archiving and a new owner or function type do not change it."""
        return skill_response(get_skill(self.actor, skill_id))

    @extend_schema(
        operation_id="update_skill",
        parameters=[IF_MATCH],
        request=SkillChangeSerializer,
        responses=shapes.SkillSerializer,
    )
    def patch(self, request: Request, skill_id: int) -> Response:
        """Make the next version. Content that is unchanged makes none."""
        skill = get_skill(self.actor, skill_id)
        changes = self.validated(SkillChangeSerializer, shown=shapes.SkillSerializer)
        origin = Origin(changes.pop("reason"))
        if not changes:
            raise Invalid(_("Send at least one of: name, description, body_markdown, permissions."))
        expected = expected_version(request)
        return skill_response(
            update_skill(actor=self.actor, skill=skill, changes=changes, expected_version=expected, origin=origin)
        )

    @extend_schema(operation_id="archive_skill", parameters=[IF_MATCH], responses={204: None})
    def delete(self, request: Request, skill_id: int) -> Response:
        """Archive the skill. It keeps its history and can be restored."""
        skill = get_skill(self.actor, skill_id)
        require_version(skill, expected_version(request))
        archive_skill(actor=self.actor, skill=skill)
        return Response(status=204)


class VersionList(View):
    @extend_schema(operation_id="list_versions", parameters=PAGING, responses=page_of(shapes.VersionSummarySerializer))
    def get(self, request: Request, skill_id: int) -> Response:
        return self.paged(versions_of(get_skill(self.actor, skill_id)), shapes.show_version)


class VersionDetail(View):
    @extend_schema(operation_id="get_version", responses=shapes.VersionSerializer)
    def get(self, request: Request, skill_id: int, number: int) -> Response:
        version = get_version(get_skill(self.actor, skill_id), number)
        return Response(shapes.show_version(version) | shapes.show_content(version))


class Diff(View):
    @extend_schema(
        operation_id="diff_versions",
        parameters=[
            OpenApiParameter("from", VERSION, description="By default, the version before `to`."),
            OpenApiParameter("to", VERSION, description="By default, the current version."),
        ],
        responses=DiffSerializer,
    )
    def get(self, request: Request, skill_id: int) -> Response:
        """The changed lines, with three lines around them, of each part and file that differs."""
        older, newer = versions_to_compare(get_skill(self.actor, skill_id), request.query_params)
        changes = list(map(shapes.show_change, compare(older, newer)))
        return Response({"from_version": older and older.version, "to_version": newer.version, "changes": changes})


class Copy(View):
    @extend_schema(operation_id="copy_skill", request=None, responses={201: shapes.SkillSerializer})
    def post(self, request: Request, skill_id: int) -> Response:
        """Make an editable copy, of a built-in or folder skill too."""
        return skill_response(copy_skill(actor=self.actor, skill=get_skill(self.actor, skill_id)), 201)


class FunctionTypeList(View):
    @extend_schema(
        operation_id="list_function_types",
        tags=["skills"],
        parameters=PAGING,
        responses=page_of(FunctionTypeSerializer),
    )
    def get(self, request: Request) -> Response:
        return self.paged(function_types(self.actor), lambda name: {"name": name})


class Rollback(View):
    @extend_schema(
        operation_id="roll_back_skill",
        parameters=[IF_MATCH],
        request=RollbackSerializer,
        responses=shapes.SkillSerializer,
    )
    def post(self, request: Request, skill_id: int) -> Response:
        """Publish an old version's content, files included, as a new version."""
        skill = get_skill(self.actor, skill_id)
        wanted = self.validated(RollbackSerializer)
        expected = expected_version(request)
        return skill_response(roll_back_skill(actor=self.actor, skill=skill, expected_version=expected, **wanted))


urlpatterns = [
    path("skills", SkillList.as_view(), name="skills"),
    path("skills/<int:skill_id>", SkillDetail.as_view(), name="skill"),
    path("skills/<int:skill_id>/versions", VersionList.as_view(), name="versions"),
    path("skills/<int:skill_id>/versions/<int:number>", VersionDetail.as_view(), name="version"),
    path("skills/<int:skill_id>/rollback", Rollback.as_view(), name="rollback"),
    path("skills/<int:skill_id>/diff", Diff.as_view(), name="diff"),
    path("skills/<int:skill_id>/copy", Copy.as_view(), name="copy"),
    path("function-types", FunctionTypeList.as_view(), name="function_types"),
]
