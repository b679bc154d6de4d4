from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from cadau.api.auth import bearer
from cadau.workspaces.access import Door


@csrf_exempt
@require_POST
def mcp(request: HttpRequest) -> HttpResponse:
    actor = bearer(request, Door.MCP)
    from skills.mcp.server import answer

    return answer(request, actor)


site_urlpatterns = [path("mcp", mcp, name="mcp"), path("mcp/", mcp)]
