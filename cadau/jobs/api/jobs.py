from typing import Any

from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from cadau.api.base import PAGING, View, page_of
from cadau.jobs.access import get_job, jobs_for
from cadau.jobs.models import ACTIVE, Job


class JobSerializer(serializers.ModelSerializer):
    drafted_by = serializers.SerializerMethodField(help_text="`model` or `rules`, once something was drafted.")
    notes = serializers.ListField(child=serializers.CharField())
    result = serializers.DictField(help_text="What else came of it, such as `proposal_id`.")

    class Meta:
        model = Job
        fields = ["id", "status", "progress", "skill_id", "drafted_by", "notes", "result", "created_at", "finished_at"]

    def get_drafted_by(self, job: Job) -> str | None:
        return job.drafted_by or None


def show_job(job: Job) -> Any:
    return JobSerializer(job).data


class JobList(View):
    @extend_schema(
        operation_id="list_jobs",
        parameters=[OpenApiParameter("active", bool, description="Only unfinished jobs."), *PAGING],
        responses=page_of(JobSerializer),
    )
    def get(self, request: Request) -> Response:
        """Your jobs and the workspace's own, newest first."""
        jobs = jobs_for(self.actor)
        if request.query_params.get("active") == "true":
            jobs = jobs.filter(status__in=ACTIVE)
        return self.paged(jobs, show_job)


class JobDetail(View):
    @extend_schema(operation_id="get_job", responses=JobSerializer)
    def get(self, request: Request, job_id: int) -> Response:
        return Response(show_job(get_job(self.actor, job_id)))


urlpatterns = [path("jobs", JobList.as_view(), name="jobs"), path("jobs/<int:job_id>", JobDetail.as_view(), name="job")]
