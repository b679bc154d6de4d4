"""What every API view shares: the actor, input validation, paging and ETags."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, cast

from django.utils.cache import get_conditional_response, set_response_etag
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers, views
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from cadau.errors import Invalid
from cadau.paging import DEFAULT_PAGE_SIZE, MAX_PAGE, MAX_PAGE_SIZE, paginate
from cadau.workspaces.access import Actor
from cadau.workspaces.links import absolute_url

Shape = type[serializers.Serializer]

PAGING = [
    OpenApiParameter("page", {"type": "integer", "minimum": 1, "maximum": MAX_PAGE, "default": 1}),
    OpenApiParameter(
        "page_size", {"type": "integer", "minimum": 1, "maximum": MAX_PAGE_SIZE, "default": DEFAULT_PAGE_SIZE}
    ),
]


class View(views.APIView):
    @property
    def actor(self) -> Actor:
        return cast(Actor, self.request.auth)

    def finalize_response(self, request: Request, response: Any, *arguments: Any, **options: Any) -> Any:
        """Give each read an ETag, and answer 304 to a caller who already has it."""
        response = super().finalize_response(request, response, *arguments, **options)
        if request.method in ("GET", "HEAD") and response.status_code == 200 and isinstance(response, Response):
            if "ETag" not in response:
                set_response_etag(response.render())
            if "HTTP_IF_NONE_MATCH" in request.META:
                response = get_conditional_response(request, response["ETag"], response=response)
        # A skill's ETag leaves out its state, so no cache may answer with an old copy unasked.
        response.setdefault("Cache-Control", "no-store")
        return response

    def validated(self, shape: Shape, data: Any = None, *, shown: Shape | None = None) -> dict[str, Any]:
        """`data` checked against `shape`, or else the body, whose other fields must be ones that a read has `shown`."""
        serializer = shape(data=self.request.data if data is None else data)
        serializer.is_valid(raise_exception=True)
        if data is None:
            self._require_all_read(serializer.fields, shown().fields if shown else {})
        return serializer.validated_data

    def _require_all_read(self, fields: Mapping[str, Any], shown: Mapping[str, Any]) -> None:
        """A mistyped field, or a second file, would be dropped without a word."""
        for name in self.request.data:
            if name not in fields and name not in shown:
                message = _("There is no field “%(name)s”. This request takes: %(fields)s.")
                raise Invalid(message % {"name": name[:60], "fields": ", ".join(fields)})
        for name, files in self.request.FILES.lists():
            if len(files) > 1 and not isinstance(fields.get(name), serializers.ListField):
                raise Invalid(_("Send one file at a time."), field=name)

    def paged(self, rows: Any, show: Callable[[Any], Any]) -> Response:
        page = paginate(rows, self.request.query_params)
        following = None
        if page.has_next:
            here = absolute_url(self.request.get_full_path(), self.request)
            following = replace_query_param(here, "page", page.number + 1)
        return Response({"results": [show(row) for row in page.rows], "next": following})


@cache
def page_of(item: type[serializers.Serializer]) -> type[serializers.Serializer]:
    """The schema of what `View.paged` answers."""
    fields = {"results": item(many=True), "next": serializers.CharField(allow_null=True)}
    return type(f"{item.__name__.removesuffix('Serializer')}Page", (serializers.Serializer,), fields)
