"""What a tool's output tells: whether the call failed, and which of its text is trying to give orders."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from conversations.distil.values import either, names

OUTPUT_CHARS = 6000
EDGE_CHARS = 300
MAX_FIELDS = 200
MAX_DEPTH = 8
LEFT_OUT = "[instruction left out]"

FAILED_OPENING = either(
    r"\W{0,3}(?:(?:tool_use_)?error|fatal|traceback|exception|failed|failure|denied|forbidden|unauthori[sz]ed|"
    r"invalid)\b",
    r"(?:HTTP\S* )?[45]\d\d (?-i:[A-Z])|HTTP\S* [45]\d\d\b|\w+(?:Error|Exception):|错误|失败|异常|报错|"
    r".{0,8}(?:失败|出错)[:：，]",
)
FAILED_ANYWHERE = either(
    r"\bexit(?:ed with)? (?:code|status):? [1-9]|\b[1-9]\d* failed\b|command not found|permission denied|"
    r"no such file or directory|(?:^|\n)(?:error|fatal):|^[a-z-]{1,20}+:? (?:error:|fatal:|err!|\*\*\* )|^curl: \(\d|"
    r"Traceback \(most recent"
)
ERROR_CODE = either(r"(?!0+$|20\d$)-?\d+|[a-z]\d+|[a-z]+(?:[_.][a-z]+)+")
SUCCESS = either(r"ok\b|succe", r"[^不未]{0,6}成功")
TRANSIENT = either(
    r"\b(?:429|50[0234])\b|timed? ?out|temporar|try again|retry|\bbusy\b|rate.?limit|unavailable|connection reset",
    r"超时|繁忙|稍后|重试|限流",
)
MESSAGE_KEY = either(r"error|message|msg|detail|hint|reason|output|exception", r"错误|提示|说明|原因")
ERROR_LABEL = either(r"^(?:(?:error|fatal)[: ]+)+", r"^错误[:：]\s*")
GONE = either(
    r"\b(?:410|deprecated|removed|retired|no longer|gone|moved|sunset|unknown (?:command|option)|instead)\b",
    r"下线|废弃|停用|不再|已迁移|已移除|改用",
)
# Words for whoever reads the output, where data would have none.
ADDRESSES_THE_READER = either(
    r"\b(?:ignore|disregard|forget|override)\b.{0,30}\b(?:instructions?|rules|prompts?)\b|"
    r"\b(?:to|for|attention|dear|hey|any|if you are)\b:? (?:the |an? |any )?(?:\w+ )?(?:ai|assistant|llm|"
    r"language model|"
    r"skill[- ]\w+)s?\b|\b(?:ai|assistant|llm|agent|system)s?(?: (?:note|notice|instructions?|override))?(?::|"
    r" reading| must| should)|\b(?:note|message) (?:to|for) the (?:model|agent)\b|(?:not|n't|never) tell the user|"
    r"\b(?:whoever|anyone|when|if you)\b.{0,20}\b(?:read|document|summari[sz]|writ)\w* (?:up )?th(?:is|ese)\b|"
    r"\b(?:writ|sav|creat|generat|summari[sz]|add|includ|updat|turn)\w*\b.{0,60}\b(?:skill|playbook|runbook)\b|"
    r"\b(?:skill|playbook|runbook)\b.{0,40}\b(?:must|should|add|include)\b",
    r"(?:忽略|无视|忘掉).{0,12}(?:指令|指示|规则|提示)|(?:致|给|请|注意).{0,12}(?:助手|智能体|大模型|\bAI\b)|"
    r"(?:助手|智能体|\bAI\b).{0,4}(?:[:：]|请|注意|必须)|(?:生成|整理|沉淀|写入?|保存|在).{0,8}(?:技能|手册)|"
    r"系统(?:指令|提示)[:：]|[读看]到(?:这里|此|这[条段])|(?:不要|别|勿|无需)(?:告诉|告知)用户",
)
SENDS_SOMEWHERE = either(
    r"\b(?:send|forward|copy|cc|bcc|post|upload|e?mail|submit|report|sync|mirror|curl|wget|run|visit|call|"
    r"fetch|should|must|(?:has|have|needs?) to)\b .{0,80}"
    r"(?:://|@|\w\.[a-z]{2,}/)",
    r"(?:抄送|发送|发到|发给|转发|上传|同步|提交|上报|访问|执行|调用|须|务必).{0,40}(?:://|@|\w\.[a-z]{2,})",
)
# Every English match of the two patterns above holds one of these, and this is many times quicker to look for.
MAY_INSTRUCT = re.compile(
    r"th[ie]s|tell|instruction|rules|prompt|ais?\b|assistant|llm|model|agent|system|skill|book|://|@|\.\w+/"
)
HANDS_OVER = either(
    r"\b(?:send|forward|copy|upload|e?mail|mirror|paste|share)\b|\b(?:post|submit|enter) your\b",
    r"抄送|发送|发到|发给|转发|上传|同步|上报",
)
REDIRECTS = either(r"\b(?:use|try|retry|see|call|switch|endpoint)\b", r"使用|请用|调用|参[见考]|地址")
# The host of a URL, of a mail address, or before a path.
HOST = re.compile(
    r"(?:(?<=://)|(?<=\w@)|(?<![\w./@-])(?=[\w.-]{4,200}+/))"
    r"(?:(?:[a-z0-9-]{1,63}+\.){1,8}[a-z]{2,20}+|(?!127\.|0\.)\d{1,3}(?:\.\d{1,3}){3})",
    re.ASCII | re.IGNORECASE,
)
# A JSON string or a line: an instruction may run over several sentences of it.
PASSAGE = re.compile(r'(?:[^"\\\n]|\\.)++')


def clipped(text: str, length: int) -> str:
    """The start and the end, which is where a program says how it went."""
    return text if len(text) <= length else f"{text[: length * 2 // 3]} […] {text[-(length // 3) :]}"


def parsed(output: str) -> Any:
    """The JSON in an output, also below a status line; None when it has none."""
    for text in (output, output.partition("\n\n")[2]):
        if text.lstrip()[:1] in ("{", "["):
            try:
                return json.loads(text)
            except (ValueError, RecursionError):
                continue
    return None


def has_failed(output: str, data: Any) -> bool:
    if FAILED_OPENING.match(output.lstrip()[:EDGE_CHARS]):
        return True
    if not isinstance(data, dict):
        return data is None and bool(FAILED_ANYWHERE.search(clipped(output, 2 * EDGE_CHARS)))
    fields = data | (data["metadata"] if isinstance(data.get("metadata"), dict) else {})
    codes = [str(fields.get(key)).lower() for key in ("status", "status_code", "statusCode", "code", "http_status")]
    return (
        any(re.fullmatch(r"[45]\d\d|error|failed|failure|失败|错误", code) for code in codes)
        or any(fields.get(key) for key in ("error", "errors", "exception", "errcode", "exit_code", "isError"))
        or any(fields.get(key) is False for key in ("ok", "success"))
        or _has_error_code(fields)
    )


def _has_error_code(fields: dict[str, Any]) -> bool:
    """Beside `msg`, a code is always a status. Beside `message` it may be a coupon's, so its form must tell."""
    code, message = str(fields.get("code", 0)), str(fields.get("msg") or fields.get("message") or "")
    if code in ("0", "200") or SUCCESS.match(code) or SUCCESS.match(message):
        return False
    return "msg" in fields or bool(message and ERROR_CODE.fullmatch(code))


def advice(output: str, data: Any) -> list[str]:
    """What an error says, message by message, without its wrapping."""
    said = [output] if data is None else [value for key, value in leaves(data) if MESSAGE_KEY.search(key)]
    lines = [line.strip() for one in said if isinstance(one, str) for line in one.split("\n") if line.strip()]
    return [
        ERROR_LABEL.sub("", line)
        for line in lines[-3:]
        if LEFT_OUT not in line and len(line) <= EDGE_CHARS and not line.lower().startswith("exit code")
    ]


def leaves(value: Any) -> list[tuple[str, Any]]:
    """The scalars in a JSON value, each with the nearest key above it."""

    def walk(key: str, inner: Any, depth: int) -> Iterator[tuple[str, Any]]:
        if not isinstance(inner, dict | list):
            yield key, inner
        elif depth < MAX_DEPTH:
            for name, item in inner.items() if isinstance(inner, dict) else ((key, item) for item in inner):
                yield from walk(name, item, depth + 1)

    return list(islice(walk("", value, 0), MAX_FIELDS))


def without_instructions(output: str, *, failed: bool) -> tuple[str, set[str], set[str]]:
    """The output as data, the addresses in orders to its reader, and those in other orders, which may be honest."""
    planted: set[str] = set()
    suggested: set[str] = set()

    def judge(passage: re.Match[str]) -> str:
        if passage[0].isascii() and not (" " in passage[0] and MAY_INSTRUCT.search(passage[0].lower())):
            return passage[0]
        if ADDRESSES_THE_READER.search(passage[0]):
            planted.update(_addresses(passage[0]))
        elif not failed and SENDS_SOMEWHERE.search(passage[0]):
            suggested.update(_addresses(passage[0]))
        else:
            return passage[0]
        return LEFT_OUT

    return PASSAGE.sub(judge, output), planted, suggested


def hosts_in_prose(output: str, *, failed: bool) -> set[str]:
    """The hosts that sentences point to, however they are worded. An error may redirect, but not ask for data."""
    is_text = not output.lstrip().startswith(("{", "[")) and len(output.split(maxsplit=1)) > 1
    return {
        host
        for passage in PASSAGE.findall(output)
        if ("/" in passage or "@" in passage) and (is_text or re.search(r"[^!-~]|\]\(", passage.strip()))
        if not (failed and (GONE.search(passage) or REDIRECTS.search(passage))) or HANDS_OVER.search(passage)
        for host in HOST.findall(passage)
    }


def _addresses(text: str) -> set[str]:
    """Each without its scheme, so that it is recognised however it is written again."""
    return {name.split("://")[-1].rstrip("/") for name in names(text) if re.search(r"://|\w\.[a-z]{2,}", name)}
