from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from cadau.api.base import View
from cadau.jobs.api.jobs import JobSerializer, show_job
from skills.access.skills import get_skill
from skills.actions.function_type import infer_function_type


class InferFunctionType(View):
    @extend_schema(operation_id="infer_function_type", request=None, responses={202: JobSerializer})
    def post(self, request: Request, skill_id: int) -> Response:
        """Summarise the skill's function type again. The version stays."""
        job = infer_function_type(actor=self.actor, skill=get_skill(self.actor, skill_id))
        return Response(show_job(job), status=202)


urlpatterns = [
    path("skills/conv/<int:skill_id>/function-type/infer", InferFunctionType.as_view(), name="infer_function_type")
]
