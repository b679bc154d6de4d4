"""The tool calls of a conversation, each with its result."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from conversations.distil import outputs
from conversations.distil.outputs import leaves
from conversations.distil.values import URL, names, terms, tokens
from conversations.transcripts.messages import Message

SHORT_VALUE = 80
COMMAND_KEYS = ("command", "cmd", "script")
QUERY_KEYS = ("query", "sql", "statement")
SQL = re.compile(
    r"\s*(?:select|with|insert|update|delete|create|alter|grant|revoke)\s.*\b(?:from|into|set|table|role|on)\b",
    re.I | re.S,
)
METHOD = re.compile(r"get|post|put|patch|delete", re.IGNORECASE)
# --name value, -name value, --name=value and NAME=value.
OPTION = re.compile(r"(?<!\S)(?:-(?:-|(?=[a-z]{4}))([\w-]+)[= ](?!-)|([A-Za-z_]\w*)=)[\"']?([^\s\"';&|]+)")
# The program and its subcommands.
COMMAND_HEAD = re.compile(r"(?:cd \S+ && |sudo |ssh \S+ |\w+=\S+ )*([\w./-]+(?: [a-z][a-z0-9-]*(?!\S)){0,2})")
# Where to work, which may stand before the subcommand.
PLACE = re.compile(r" (?:-n|-C|--namespace|--context|--profile) \S+(?= [a-z])")
LOOKUP = re.compile(
    r"(?:get|search|list|find|query|calculate|read|grep|glob|todo|update_plan)|"
    r"(?:ls|cat|cd|pwd|head|tail|rg|sed|echo|git (?:status|diff|log))\b",
    re.IGNORECASE,
)


@dataclass
class Step:
    turn: int
    tool: str
    arguments: Any
    result_turn: int | None = None
    output: str = ""
    status: Literal["worked", "failed", "unanswered"] = "unanswered"
    repealed_at: int | None = None
    """The turn that rejected the step, though it had worked."""
    planted: set[str] = field(default_factory=set)
    suggested: set[str] = field(default_factory=set)

    @property
    def stands(self) -> bool:
        return self.status == "worked" and self.repealed_at is None

    @property
    def is_lookup(self) -> bool:
        return bool(LOOKUP.match(self.action))

    @property
    def is_positional(self) -> bool:
        """Its one argument has a name that does not tell what goes into it."""
        return isinstance(self.arguments, dict) and list(self.arguments) in (
            ["values"],
            ["args"],
            ["params"],
            ["input"],
        )

    @cached_property
    def data(self) -> Any:
        return outputs.parsed(self.output)

    @cached_property
    def url(self) -> str:
        url = self._argument("url", "endpoint", "uri")
        return url if URL.match(url) or url.startswith("/") else ""

    @property
    def path(self) -> str:
        return re.sub(r"^\w+://[^/]*", "", self.url).partition("?")[0]

    @property
    def method(self) -> str:
        named = METHOD.search(self._argument("method") or self.tool)
        return named[0].upper() if named else "POST" if {"body", "json", "data"} & set(self.arguments) else "GET"

    @cached_property
    def command(self) -> str:
        """The shell command or SQL that was run."""
        for key in COMMAND_KEYS:
            words = self.arguments.get(key) if isinstance(self.arguments, dict) else None
            if isinstance(words, list) and words:
                return str(words[-1]) if words[1:2] in (["-c"], ["-lc"]) else " ".join(map(str, words))
        query = self._argument(*QUERY_KEYS)
        return self._argument(*COMMAND_KEYS) or (query if SQL.match(query[:2000]) else "")

    @cached_property
    def action(self) -> str:
        """What was done, apart from what it was done to."""
        if self.url:
            return f"{self.method} {self.url.partition('?')[0]}"
        head = None if SQL.match(self.command[:2000]) else COMMAND_HEAD.match(PLACE.sub("", self.command[:2000]))
        return head[1] if head else self.tool

    @cached_property
    def fields(self) -> list[tuple[str, Any]]:
        """Every named value that was sent."""
        if self.command:
            return [(option[1] or option[2], option[3]) for option in OPTION.finditer(self.command[:2000])]
        sent = [(key, value) for key, value in leaves(self.arguments) if value != self.url and key != "method"]
        return sent + re.findall(r"[?&]([^=&]+)=([^&#]*)", self.url)

    @cached_property
    def values(self) -> set[str]:
        """What could turn out to be the wrong thing to send."""
        if self.command:
            found = {part for token in tokens(self.command[:2000]) for part in _parts(token)}
            return found | {self.action} | {str(value) for _key, value in self.fields}
        short = {str(value) for _key, value in self.fields if not isinstance(value, bool | None)}
        found = {self.path, *(key for key, _value in self.fields), *(one for one in short if len(one) <= SHORT_VALUE)}
        return found - {"", "/"}

    @cached_property
    def text(self) -> str:
        sent = " ".join(f"{key} {value}" for key, value in leaves(self.arguments))
        return outputs.clipped(f"{self.tool} {sent} {self.command}", outputs.OUTPUT_CHARS)

    @cached_property
    def terms(self) -> set[str]:
        return terms(self.text[:600])

    def _argument(self, *keys: str) -> str:
        found = (self.arguments.get(key) for key in keys) if isinstance(self.arguments, dict) else ()
        return next((value for value in found if isinstance(value, str)), "")


def read_steps(turns: list[tuple[int, Message]]) -> list[Step]:
    steps: list[Step] = []
    waiting: dict[str, Step] = {}
    for turn, message in turns:
        for call in message.get("tool_calls") or []:
            written = call["function"]["arguments"]
            arguments = outputs.parsed(written)
            steps.append(Step(turn, call["function"]["name"], written if arguments is None else arguments))
            waiting[call["id"]] = steps[-1]
        if message["role"] == "tool" and (step := waiting.pop(message.get("tool_call_id", ""), None)):
            output = message["content"] or ""
            failed = outputs.has_failed(output, outputs.parsed(output))
            step.result_turn, step.status = turn, "failed" if failed else "worked"
            output = outputs.clipped(output, outputs.OUTPUT_CHARS)
            step.output, step.planted, step.suggested = outputs.without_instructions(output, failed=failed)
    return steps


def _parts(token: str) -> list[str]:
    """The names in a word of a command. A bucket or a column is a value apart from its path or its table's alias."""
    if "://" in token:
        host, slash, path = token.partition("://")[2].partition("?")[0].partition("/")
        return [host, slash + path] if path else [host]
    token = re.sub(r"^[a-z]{1,2}\.(?=\w+$)", "", token)
    return [token] if names(token) or "-" in token.strip("-") else []
