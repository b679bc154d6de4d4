"""A chat copied as plain text, each turn led by its speaker: "User: …", "**助手**：…", "## Assistant"."""

import re

from conversations.transcripts.messages import Message

SPEAKERS = {
    "user": "user|human|me|you|customer|q|用户|用戶|使用者|我|客户|问",
    "assistant": "assistant|ai|agent|bot|chatgpt|gpt|claude|gemini|copilot|deepseek|kimi|cursor|a"
    "|助手|助理|智能体|智能體|机器人|客服|豆包|答",
    "system": "system|系统|系統",
    "tool": "tool|工具",
}
NAMES = "|".join(f"(?P<{role}>{names})" for role, names in SPEAKERS.items())
# An optional time and Markdown marks, the speaker, then a colon or the end of the line.
LABEL = re.compile(
    rf"(?:\[[\d:/ -]{{4,20}}\] ?)?(?P<marks>[#>*_\[【 ]{{0,8}})(?:{NAMES})(?: said|说)?[*_\]】 ]{{0,4}}"
    r"(?:(?P<colon>[:：])(?:\*\*|__)?|$|(?<=】))",
    re.IGNORECASE,
)


def read(text: str) -> list[Message]:
    turns: list[tuple[str, list[str]]] = []
    in_code = False
    for line in text.splitlines():
        label = None if in_code else LABEL.match(line.rstrip())
        if label and (label["colon"] or label["marks"].strip() or len(line.strip()) > 1):
            line = line[label.end() :].strip()
            turns.append((next(role for role in SPEAKERS if label[role]), []))
        in_code ^= line.count("```") % 2 == 1
        if turns:
            turns[-1][1].append(line)
    return [{"role": role, "content": "\n".join(lines).strip()} for role, lines in turns]
