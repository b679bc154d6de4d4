"""A scripted OpenAI-compatible server on loopback.

    with ModelServer() as model:
        model.queue("Hello", Answer(status=429), Answer(calls=[("http_request", {"url": "..."})]))
        model.when("function type", "Invoices")        # any request whose messages hold this text
        model.default = lambda request: "computed"     # everything else
        complete(model.endpoint, [...]); model.requests[-1]["messages"]

An answer is a string, an Answer, or a function of the request's JSON that returns either.
`when` rules come first, then the queue, then the default.
"""

import json
import threading
import zlib
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from cadau.llm import Endpoint


@dataclass
class Answer:
    text: str = ""
    calls: list = field(default_factory=list)  # (tool name, arguments as a dict or a raw string)
    thinking: str = ""
    thinking_field: str = "reasoning_content"
    finish_reason: str = ""  # "stop" or "tool_calls" unless given
    usage: tuple | None = (11, 7)
    status: int = 200  # any other sends `text` as the error's message
    headers: dict = field(default_factory=dict)
    raw: bytes | None = None  # sent as it is, as `content_type`
    content_type: str = "application/json"
    delay: float = 0  # before the first byte
    pause: float = 0  # between chunks
    chunk: int = 8  # characters a chunk
    hold: threading.Event | None = None  # the stream waits for it after the text, before finishing
    drop: bool = False  # hang up after the text, before finishing


def word_vector(text, size=64):
    """Texts that share words get near vectors."""
    vector = [0.0] * size
    for word in text.lower().split() or [""]:
        vector[zlib.crc32(word.encode()) % size] += 1
    return vector


class ModelServer(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, default="OK"):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.endpoint = Endpoint("scripted", self.url, "scripted-key")
        self.environment = {"CADAU_MODEL": "scripted", "CADAU_MODEL_URL": self.url, "CADAU_MODEL_KEY": "scripted-key"}
        self.default = default
        self.embedding = word_vector  # text -> a vector, or an Answer to fail with
        self.requests, self.embedding_requests, self.request_headers = [], [], []
        self.closed = threading.Event()
        self._queue, self._rules = deque(), []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closed.set()
        self.shutdown()
        self.server_close()

    def queue(self, *answers):
        self._queue.extend(answers)

    def when(self, text, answer):
        """A later rule wins over an earlier one."""
        self._rules.insert(0, (text, answer))

    @property
    def heard(self):
        """Everything that was sent to the model, as one string."""
        return json.dumps(self.requests + self.embedding_requests, ensure_ascii=False)

    def answer(self, request):
        self.requests.append(request)
        said = "\n".join(str(message.get("content")) for message in request.get("messages", []))
        answer = next((answer for text, answer in self._rules if text in said), None)
        if answer is None:
            try:
                answer = self._queue.popleft()
            except IndexError:
                answer = self.default
        answer = answer(request) if callable(answer) else answer
        return Answer(answer) if isinstance(answer, str) else answer

    def handle_error(self, request, client_address):
        with suppress(ConnectionError):
            raise


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self._send_json(200, {"object": "list", "data": [{"id": "scripted", "object": "model", "owned_by": "tests"}]})

    def do_POST(self):
        if self.server.closed.is_set():
            self.close_connection = True
            return
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.request_headers.append(self.headers)
        if self.path == "/v1/embeddings":
            self._embed(request)
        elif self.path == "/v1/chat/completions":
            self._answer(self.server.answer(request), request)
        else:
            self._send_json(404, {"error": {"message": "No such path"}})

    def _embed(self, request):
        self.server.embedding_requests.append(request)
        texts = [request["input"]] if isinstance(request["input"], str) else request["input"]
        vectors = [self.server.embedding(text) for text in texts]
        if failure := next((vector for vector in vectors if isinstance(vector, Answer)), None):
            self._answer(failure, request)
            return
        rows = [{"object": "embedding", "index": index, "embedding": vector} for index, vector in enumerate(vectors)]
        self._send_json(200, {"object": "list", "data": rows, "usage": {"prompt_tokens": len(texts)}})

    def _answer(self, answer, request):
        self.server.closed.wait(answer.delay)
        if answer.raw is not None:
            self._send(answer.status, answer.raw, answer.content_type, answer.headers)
        elif answer.status != 200:
            self._send_json(answer.status, {"error": {"message": answer.text or "Scripted failure"}}, answer.headers)
        elif request.get("stream"):
            self._stream(answer, request)
        else:
            message = {"role": "assistant", "content": answer.text}
            if answer.calls:
                message["tool_calls"] = self._calls(answer)
            if answer.thinking:
                message[answer.thinking_field] = answer.thinking
            choice = {"index": 0, "message": message, "finish_reason": _finish_reason(answer)}
            self._send_json(200, _envelope("chat.completion", [choice]) | _usage(answer), answer.headers)

    def _calls(self, answer):
        return [
            {
                "id": f"call_{len(self.server.requests)}_{index}",
                "type": "function",
                "function": {"name": name, "arguments": given if isinstance(given, str) else json.dumps(given)},
            }
            for index, (name, given) in enumerate(answer.calls)
        ]

    def _deltas(self, answer):
        def pieces(text):
            return [text[start : start + answer.chunk] for start in range(0, len(text), answer.chunk)]

        yield {"role": "assistant", "content": ""}
        yield from ({answer.thinking_field: piece} for piece in pieces(answer.thinking))
        yield from ({"content": piece} for piece in pieces(answer.text))
        for index, call in enumerate(self._calls(answer)):
            yield {"tool_calls": [call | {"index": index, "function": call["function"] | {"arguments": ""}}]}
            for piece in pieces(call["function"]["arguments"]):
                yield {"tool_calls": [{"index": index, "function": {"arguments": piece}}]}

    def _stream(self, answer, request):
        self._start(200, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked", **answer.headers})
        for delta in self._deltas(answer):
            self._event(_chunk(delta))
            self.server.closed.wait(answer.pause)
        while answer.hold and not answer.hold.wait(0.05) and not self.server.closed.is_set():
            pass
        if answer.drop:
            self.close_connection = True
            return
        self._event(_chunk({}, _finish_reason(answer)))
        if answer.usage and (request.get("stream_options") or {}).get("include_usage"):
            self._event(json.dumps(_envelope("chat.completion.chunk", []) | _usage(answer)))
        self._event("[DONE]")
        self.wfile.write(b"0\r\n\r\n")

    def _event(self, data):
        event = f"data: {data}\n\n".encode()
        self.wfile.write(b"%x\r\n%s\r\n" % (len(event), event))

    def _start(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def _send(self, status, content, content_type, headers):
        self._start(status, {"Content-Type": content_type, "Content-Length": str(len(content)), **headers})
        self.wfile.write(content)

    def _send_json(self, status, document, headers=None):
        self._send(status, json.dumps(document).encode(), "application/json", headers or {})

    def log_message(self, *args):
        pass


def _envelope(kind, choices):
    return {"id": "scripted", "object": kind, "created": 0, "model": "scripted", "choices": choices}


def _chunk(delta, finish_reason=None):
    choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
    return json.dumps(_envelope("chat.completion.chunk", [choice]))


def _finish_reason(answer):
    return answer.finish_reason or ("tool_calls" if answer.calls else "stop")


def _usage(answer):
    if not answer.usage:
        return {}
    prompt, completion = answer.usage
    return {"usage": {"prompt_tokens": prompt, "completion_tokens": completion, "total_tokens": prompt + completion}}
