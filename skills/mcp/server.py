"""The SDK's stateless server, run for one request at a time inside a Django view."""

import logging
from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any

import anyio
from asgiref.sync import async_to_sync, sync_to_async
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from mcp.extensions.skills.server import Skills
from mcp.server import apply_extensions
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.shared.exceptions import MCPError
from mcp_types import INTERNAL_ERROR, INVALID_PARAMS

from cadau.database import outage
from cadau.errors import Fault, Refused
from cadau.workspaces.access import Actor
from cadau.workspaces.links import absolute_url
from skills.mcp import resources, tools

logger = logging.getLogger(__name__)

INSTRUCTIONS = (
    "Cadau holds this team's skills: handbooks for tasks that they do again and again. Before you start a task, "
    "call recall_skills with the user's request, and follow any handbook that it returns."
)


def answer(request: HttpRequest, actor: Actor) -> HttpResponse:
    headers = [(name.lower().encode(), value.encode("latin-1", "replace")) for name, value in request.headers.items()]
    scope = {"type": "http", "method": "POST", "path": request.path, "query_string": b"", "headers": headers}
    start, *parts = _exchange(scope | {"actor": actor, "site": absolute_url("/", request).rstrip("/")}, request.body)
    response = HttpResponse(b"".join(part.get("body", b"") for part in parts), status=start["status"])
    for name, value in start["headers"]:
        response[name.decode()] = value.decode()
    return response


@async_to_sync
async def _exchange(scope: dict[str, Any], body: bytes) -> list[Any]:
    """The ASGI messages that the server sends in answer."""
    unread = [{"type": "http.request", "body": body}]
    sent = []

    async def receive() -> Any:
        return unread.pop() if unread else await anyio.sleep_forever()

    async def send(message: Any) -> None:
        sent.append(message)

    manager = StreamableHTTPSessionManager(
        _server(), json_response=True, stateless=True, max_request_body_size=settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    )
    async with manager.run():
        await manager.handle_request(scope, receive, send)
    return sent


@cache
def _server() -> Server:
    server = Server(
        "cadau",
        version="1",
        title="Cadau",
        instructions=INSTRUCTIONS,
        on_list_tools=_handler(tools.list_tools),
        on_call_tool=_handler(tools.call_tool, "site"),
        on_list_resources=_handler(resources.list_resources),
        on_list_resource_templates=_handler(resources.list_templates),
        on_read_resource=_handler(resources.read_resource),
    )
    skills = Skills(list_skills=_handler(resources.list_skills), get_skill=_handler(resources.get_skill))
    apply_extensions(server, [skills])
    return server


def _handler(function: Callable[..., Any], *extras: str) -> Callable[[Any, Any], Awaitable[Any]]:
    """Run `function(actor, params, *extras)` back on the request's own thread, where its database connection is."""

    async def handle(context: Any, params: Any) -> Any:
        scope = context.request.scope
        try:
            return await sync_to_async(function)(scope["actor"], params, *(scope[name] for name in extras))
        except Refused as refusal:
            raise MCPError(code=INVALID_PARAMS, message=str(refusal)) from None
        except Exception as error:
            # Left to the SDK, the exception's own text would go to the caller.
            logger.exception("MCP %s failed", context.method)
            cause = outage(error) or Fault()
            raise MCPError(code=INTERNAL_ERROR, message=str(cause)) from None

    return handle
