"""A loopback HTTP server whose answers a test writes."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Heard:
    method: str
    path: str
    headers: Message
    body: bytes


class WebServer(ThreadingHTTPServer):
    """`routes` maps a path to a function of the request that gives (status, content) or (status, content, headers).

    Content is a dict, bytes, or an iterator of bytes. Any other path echoes the request.
    """

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"
        self.routes, self.heard = {}, []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def redirect(self, path, location, status=302):
        self.routes[path] = lambda request: (status, b"", {"Location": location})


def echo(request):
    return 200, {"path": request.path, "headers": dict(request.headers), "body": request.body.decode(errors="replace")}


class _Handler(BaseHTTPRequestHandler):
    def answer(self):
        request = Heard(
            self.command, self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"] or 0))
        )
        self.server.heard.append(request)
        status, content, *more = self.server.routes.get(self.path.partition("?")[0], echo)(request)
        with suppress(OSError):
            self.send_response(status)
            for name, value in {"Content-Type": "application/json", **(more[0] if more else {})}.items():
                self.send_header(name, value)
            self.end_headers()
            content = json.dumps(content).encode() if isinstance(content, dict) else content
            for piece in [content] if isinstance(content, bytes) else content:
                self.wfile.write(piece)

    do_GET = do_POST = do_PUT = do_DELETE = answer

    def log_message(self, *args):
        pass
