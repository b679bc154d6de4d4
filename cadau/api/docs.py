"""The OpenAPI schema and its page. They describe the product and no workspace, so they need no token."""

from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import path
from django.utils import translation
from django.views.decorators.http import require_safe


@cache
def openapi() -> dict[str, Any]:
    from drf_spectacular.generators import SchemaGenerator

    with translation.override("en"):
        return SchemaGenerator().get_schema(public=True)


@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    return JsonResponse(openapi())


@require_safe
def docs(request: HttpRequest) -> HttpResponse:
    return render(request, "connect/api_docs.html")


urlpatterns = [path("openapi.json", schema, name="schema"), path("docs", docs, name="docs")]
