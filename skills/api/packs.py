"""Import, export and a skill's files."""

from functools import partial
from typing import Any

from django.http import HttpResponseBase
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from cadau.api.base import View
from cadau.api.problems import problem
from cadau.query import whole_number
from skills.access.exports import own_skills, servable_version
from skills.access.files import get_file
from skills.access.skills import get_skill
from skills.actions.files import remove_file, save_files
from skills.actions.imports import Imported, Outcome, import_uploads
from skills.api import shapes
from skills.api.skills import IF_MATCH, expected_version, skill_response
from skills.downloads import file_response, skills_zip, version_zip
from skills.pack import limits
from skills.pack.uploads import read_file

VERSION = OpenApiParameter("version", int, description="By default, the current one.")
ZIP = {(200, "application/zip"): OpenApiTypes.BINARY}


class ImportSerializer(serializers.Serializer):
    file = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True),
        allow_empty=False,
        help_text="A SKILL.md, a zip or a .skill.",
    )


class ImportedSerializer(shapes.SkillSerializer):
    outcome = serializers.ChoiceField([Outcome.CREATED.value, Outcome.UPDATED.value, Outcome.UNCHANGED.value])
    notes = serializers.ListField(child=serializers.CharField(), help_text="What was repaired or left out.")


class ImportRefusalSerializer(serializers.Serializer):
    path = serializers.CharField()
    detail = serializers.CharField()


class ImportHeldSerializer(serializers.Serializer):
    path = serializers.CharField()
    proposal_id = serializers.IntegerField()
    notes = serializers.ListField(child=serializers.CharField())


class ImportReportSerializer(serializers.Serializer):
    skills = ImportedSerializer(many=True)
    refused = ImportRefusalSerializer(many=True)
    held = ImportHeldSerializer(many=True, help_text="Skills that wait in Review.")
    notes = serializers.ListField(child=serializers.CharField(), help_text="Files that belong to no skill.")


class NewFileSerializer(serializers.Serializer):
    file = serializers.FileField(allow_empty_file=True)
    executable = serializers.BooleanField(default=None, allow_null=True, help_text="By default it stays as it is.")
    reason = serializers.CharField(default="", allow_blank=True)


def _version(request: Request) -> int | None:
    return whole_number(request.query_params, "version", default=1) if request.query_params.get("version") else None


def _show(result: Imported, *names: str) -> dict[str, Any]:
    return {name: getattr(result, name) for name in names}


class Import(View):
    parser_classes = [MultiPartParser]

    @extend_schema(operation_id="import_skills", request=ImportSerializer, responses=ImportReportSerializer)
    def post(self, request: Request) -> HttpResponseBase:
        """A known name becomes that skill's next version. The answer is 400 when nothing could be read."""
        files = self.validated(ImportSerializer)["file"]
        uploads = [(file.name, partial(read_file, file.name, file)) for file in files]
        report = import_uploads(actor=self.actor, uploads=uploads)
        refused = [_show(result, "path", "detail") for result in report.having(Outcome.REFUSED)]
        if len(refused) == len(report.results):
            return problem(400, " ".join(result.explanation for result in report.results[:5]), refused=refused)
        skills = [shapes.show_skill(r.skill) | _show(r, "outcome", "notes") for r in report.results if r.skill]
        held = [_show(result, "path", "proposal_id", "notes") for result in report.having(Outcome.HELD)]
        return Response({"skills": skills, "refused": refused, "held": held, "notes": report.notes})


class WorkspaceExport(View):
    @extend_schema(operation_id="export_skills", responses=ZIP)
    def get(self, request: Request) -> HttpResponseBase:
        """Every unarchived skill but the built-in ones, a folder each."""
        return skills_zip(self.actor, own_skills(self.actor).iterator(100))


class SkillExport(View):
    @extend_schema(operation_id="export_skill", parameters=[VERSION], responses=ZIP)
    def get(self, request: Request, skill_id: int) -> HttpResponseBase:
        return version_zip(get_skill(self.actor, skill_id), _version(request))


class SkillFile(View):
    parser_classes = [MultiPartParser]

    @extend_schema(
        operation_id="get_file",
        parameters=[VERSION],
        responses={(200, "application/octet-stream"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, skill_id: int, file_path: str) -> HttpResponseBase:
        version = servable_version(get_skill(self.actor, skill_id), _version(request))
        return file_response(file_path, get_file(version, file_path).data)

    @extend_schema(
        operation_id="put_file", parameters=[IF_MATCH], request=NewFileSerializer, responses=shapes.SkillSerializer
    )
    def put(self, request: Request, skill_id: int, file_path: str) -> Response:
        """Add or replace the file, as the skill's next version."""
        skill = get_skill(self.actor, skill_id)
        fields = self.validated(NewFileSerializer)
        file = fields.pop("file")
        limits.check_files({file_path: file.size})
        files, expected = {file_path: file.read()}, expected_version(request)
        return skill_response(
            save_files(actor=self.actor, skill=skill, files=files, expected_version=expected, **fields)
        )

    @extend_schema(operation_id="delete_file", parameters=[IF_MATCH], responses={200: shapes.SkillSerializer})
    def delete(self, request: Request, skill_id: int, file_path: str) -> Response:
        """Make a version without the file."""
        skill, expected = get_skill(self.actor, skill_id), expected_version(request)
        return skill_response(remove_file(actor=self.actor, skill=skill, path=file_path, expected_version=expected))


urlpatterns = [
    path("skills/import", Import.as_view(), name="import"),
    path("skills/export", WorkspaceExport.as_view(), name="export_all"),
    path("skills/<int:skill_id>/export", SkillExport.as_view(), name="export"),
    path("skills/<int:skill_id>/files/<path:file_path>", SkillFile.as_view(), name="file"),
]
