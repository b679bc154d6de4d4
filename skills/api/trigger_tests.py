from dataclasses import replace
from typing import Any

from django.http import HttpResponse
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from cadau.api.base import PAGING, View, page_of
from cadau.query import MAX_ID
from cadau.workspaces.models.workspace import Role
from skills.access.skills import get_skill
from skills.access.trigger_tests import get_test, live_tests, run_tests, tests_of
from skills.actions.effects import effect_of
from skills.actions.trigger_tests import add_test, add_tests, remove_test
from skills.api.shapes import SkillSerializer
from skills.models.content import document_of
from skills.models.skill import Skill
from skills.pack import limits
from skills.pack.document import Document
from skills.pack.trigger_tests import read_tests, write_tests


class NewTriggerTestSerializer(serializers.Serializer):
    message = serializers.CharField()
    should_recall = serializers.BooleanField()


class TrialSerializer(NewTriggerTestSerializer):
    skill_id = serializers.IntegerField(help_text="-1 for a skill that does not exist yet.")
    skill_name = serializers.CharField(allow_blank=True)


class TriggerTestSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="test.pk")
    skill_id = serializers.IntegerField(source="test.skill_id")
    skill_name = serializers.CharField(source="test.skill_name")
    message = serializers.CharField(source="test.message")
    should_recall = serializers.BooleanField(source="test.should_recall")
    passed = serializers.BooleanField(allow_null=True, help_text="Null while the skill is paused or archived.")
    recalled_ids = serializers.ListField(child=serializers.IntegerField(), help_text="What the message recalls now.")
    advice = serializers.CharField(allow_blank=True, help_text="What to change, when the test fails.")


class TriggerTestFileSerializer(serializers.Serializer):
    file = serializers.FileField(help_text="A JSON file in skill-creator's format.")


class TriggerTestsAddedSerializer(serializers.Serializer):
    added = serializers.IntegerField(help_text="How many tests are new, or now expect the opposite.")


class SkillCreatorTestSerializer(serializers.Serializer):
    query = serializers.CharField()
    should_trigger = serializers.BooleanField()


class TriedChangeSerializer(serializers.Serializer):
    skill_id = serializers.IntegerField(
        required=False, min_value=1, max_value=MAX_ID, help_text="Leave it out to try a new skill."
    )
    name = serializers.CharField(required=False)
    description = serializers.CharField(required=False, allow_blank=True)
    body_markdown = serializers.CharField(source="body", required=False, allow_blank=True, trim_whitespace=False)


class TriggerEffectSerializer(serializers.Serializer):
    total = serializers.IntegerField(help_text="How many tests the change was tried on.")
    gains = TrialSerializer(many=True, help_text="They fail now, and would pass.")
    losses = TrialSerializer(many=True, help_text="They pass now, and would fail.")
    takes = TrialSerializer(many=True, help_text="Other skills' messages that would go to this one instead.")
    shares = TrialSerializer(many=True, help_text="Other skills' messages that would recall this one as well.")
    still_failing = TrialSerializer(many=True)


def tried_change(view: View, shape: type[TriedChangeSerializer]) -> tuple[Skill | None, Document]:
    """The skill that the request names, if any, and its document as the change would leave it."""
    view.actor.require(Role.EDITOR)
    change = view.validated(shape, shown=SkillSerializer)
    skill = get_skill(view.actor, change.pop("skill_id")) if "skill_id" in change else None
    document = replace(document_of(skill) if skill else Document("", "", ""), **change)
    limits.check_document(document)
    return skill, document


class TestsView(View):
    def result(self, test: Any) -> Any:
        return TriggerTestSerializer(run_tests(self.actor, [test])[0]).data


class WorkspaceTests(TestsView):
    @extend_schema(operation_id="run_trigger_tests", parameters=PAGING, responses=page_of(TriggerTestSerializer))
    def get(self, request: Request) -> Response:
        """Every trigger test of the skills that are in use, each with its result."""
        return self.paged(live_tests(self.actor), self.result)


class SkillTests(TestsView):
    @extend_schema(operation_id="list_trigger_tests", parameters=PAGING, responses=page_of(TriggerTestSerializer))
    def get(self, request: Request, skill_id: int) -> Response:
        """A skill's trigger tests, each with its result."""
        return self.paged(tests_of(get_skill(self.actor, skill_id)), self.result)

    @extend_schema(
        operation_id="add_trigger_test", request=NewTriggerTestSerializer, responses={201: TriggerTestSerializer}
    )
    def post(self, request: Request, skill_id: int) -> Response:
        """A message that the skill has already keeps its one test, with the expectation given here."""
        skill, wanted = get_skill(self.actor, skill_id), self.validated(NewTriggerTestSerializer)
        return Response(self.result(add_test(actor=self.actor, skill=skill, **wanted)), 201)


class SkillTest(View):
    @extend_schema(operation_id="remove_trigger_test", responses={204: None})
    def delete(self, request: Request, skill_id: int, test_id: int) -> Response:
        remove_test(actor=self.actor, test=get_test(get_skill(self.actor, skill_id), test_id))
        return Response(status=204)


class ImportTests(View):
    parser_classes = [MultiPartParser]

    @extend_schema(
        operation_id="import_trigger_tests", request=TriggerTestFileSerializer, responses=TriggerTestsAddedSerializer
    )
    def post(self, request: Request, skill_id: int) -> Response:
        """Add a file's tests to the skill's. One bad entry refuses the whole file."""
        skill = get_skill(self.actor, skill_id)
        tests = read_tests(self.validated(TriggerTestFileSerializer)["file"])
        return Response({"added": len(add_tests(actor=self.actor, skill=skill, tests=tests))})


class ExportTests(View):
    @extend_schema(operation_id="export_trigger_tests", responses=SkillCreatorTestSerializer(many=True))
    def get(self, request: Request, skill_id: int) -> HttpResponse:
        """In skill-creator's format."""
        return HttpResponse(write_tests(tests_of(get_skill(self.actor, skill_id))), content_type="application/json")


class TryChange(View):
    @extend_schema(operation_id="try_change", request=TriedChangeSerializer, responses=TriggerEffectSerializer)
    def post(self, request: Request) -> Response:
        """What a change to a skill, or a new skill, would do to the workspace's trigger tests. Nothing is stored."""
        skill, document = tried_change(self, TriedChangeSerializer)
        return Response(TriggerEffectSerializer(effect_of(actor=self.actor, skill=skill, document=document)).data)


urlpatterns = [
    path("tests", WorkspaceTests.as_view(), name="tests"),
    path("tests/effect", TryChange.as_view(), name="test_effect"),
    path("skills/<int:skill_id>/tests", SkillTests.as_view(), name="skill_tests"),
    path("skills/<int:skill_id>/tests/import", ImportTests.as_view(), name="import_tests"),
    path("skills/<int:skill_id>/tests/export", ExportTests.as_view(), name="export_tests"),
    path("skills/<int:skill_id>/tests/<int:test_id>", SkillTest.as_view(), name="skill_test"),
]
