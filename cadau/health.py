"""What a load balancer asks."""

from django.conf import settings
from django.db import Error
from django.http import HttpResponse, JsonResponse

from cadau.workspaces.models.installation import Installation


def alive() -> HttpResponse:
    return HttpResponse("ok", content_type="text/plain")


def ready() -> HttpResponse:
    """Only the database decides: without Redis, everything still works."""
    try:
        Installation.objects.exists()
        state = {"database": "ok"}
    except Error:
        state = {"database": "unreachable"}
    if settings.REDIS_URL:
        state["redis"] = "unreachable" if redis_fault() else "ok"
    return JsonResponse(state, status=200 if state["database"] == "ok" else 503)


def redis_fault() -> str:
    from redis import RedisError

    from cadau.cache import client

    try:
        client(settings.REDIS_URL).get_client().ping()
    except RedisError as error:
        return str(error)
    return ""


PROBES = {"/healthz": alive, "/readyz": ready}
