from dataclasses import replace

import pytest

from skills.pack.document import Document
from skills.pack.rules import check
from tests.packs.made_up import API_KEY

SECTIONS = "## Instructions\nLog it.\n## Done when\nIt is logged.\n## Failure signals\nNo cone.\n"
GOOD = Document("kiln-log", 'Use when: "log a firing".\nNot for: glaze recipes.', SECTIONS)


def found(document=GOOD, files=None, **changes):
    return [(finding.rule, finding.line) for finding in check(replace(document, **changes), files)]


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("<think>hmm</think>", "thinking"),
        ("## 完成标准", "repeated-heading"),
        ("User: hi\nAssistant: hello\n**用户**：登记\n助手：好", "pasted-chat"),
        ("[10:02] 用户：登记\n[10:03] 助手：好\n【用户】再登记\n【助手】好", "pasted-chat"),
        ("You said:\nhi\nChatGPT said:\nhello\n### User\nlog\n### Assistant\ndone", "pasted-chat"),
        ('{"type": "tool_use", "name": "shell"}', "tool-trace"),
        ("**更新日志**", "changelog"),
        ("## 五、更新记录（2025）", "changelog"),
        ("<!-- TODO: the cones -->", "unfilled-template"),
        ("【此处填写窑温】", "unfilled-template"),
        ("Read `os.environ['KILN_TOKEN']`.", "undeclared-secret"),
        ("登\u200d记", "hidden-unicode"),
        ("tool_trace: shell ls", "tool-trace"),
        ("### 更新日志", "changelog"),
        ("[TODO: describe the steps]", "unfilled-template"),
        ("- 负责人：待补充", "unfilled-template"),
        ("See [cones](references/cones.md#top).", "missing-file"),
        ("Run `python scripts/fire.py`.", "missing-file"),
        ("Send ${KILN_TOKEN}.", "undeclared-secret"),
        ("Log\u200b it", "hidden-unicode"),
        ("Log it\U000e0041\U000e0042", "hidden-unicode"),
        ("---\nname: old\ndescription: pasted\n---", "pasted-header"),
        (f"Use {API_KEY}", "secret"),
        ('password: "SecurePass123!"', "possible-secret"),
    ],
)
def test_a_fault_in_the_body_is_reported_with_its_line_and_fix(text, rule):
    (finding,) = check(replace(GOOD, body=SECTIONS + text))
    assert (finding.rule, finding.line) == (rule, 7)
    assert (finding.level == "error") == (rule == "secret")
    assert finding.fix
    assert API_KEY not in repr(finding)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Strip `<think>` blocks.",
        "```\n## Done when\n<think>x</think>\n[TODO]\n[a](b.md)\n```",
        "## Examples\nUser: hi\nAssistant: hello\nUser: log\nAssistant: done",
        "[site](https://example.com/a.md), [top](#top), [other](../other/SKILL.md), ~/tool/scripts/x.py",
        'TOKEN=$(login); curl -H "Authorization: Bearer $TOKEN"',
        "👩\u200d🔧 ❤\ufe0f می\u200cخواهم",
        "Add a TODO item to the list.",
        "[TODO] marks a load that waits. Raku is not covered (TODO).",
        "姓名（请填写全名）",
        "Sort by $PRIMARY_KEY, then echo $KEY.",
    ],
)
def test_mentions_examples_and_ordinary_text_are_not_faults(text):
    assert found(body=SECTIONS + text) == []


def test_trigger_notes_must_say_something_and_exclude_something():
    assert found(description="由对话自动生成，帮助提高效率。不适用：配方。") == [("empty-trigger", 1)] * 2
    assert found(description="Kiln log") == [("empty-trigger", 1), ("no-exclusion", 1)]


def test_missing_sections_are_named_in_the_bodys_language():
    (finding,) = check(replace(GOOD, body="## 使用说明\n登记烧窑的温度。"))
    assert finding.subject == "完成标准、失败信号"


def test_a_declared_secret_is_no_finding():
    assert found(body=SECTIONS + "${KILN_TOKEN}", permissions={"secrets": ["KILN_TOKEN"]}) == []


def test_a_link_may_hold_a_blank():
    body = SECTIONS + '![a](assets/窑 1.png "Kiln") [b](<assets/窑 1.png>) [c](assets/窑%201.png)'
    assert found(body=body, files={"assets/窑 1.png": b"\0"}) == []


def test_a_script_counts_as_used_when_the_body_or_another_file_names_it():
    files = {"scripts/fire.py": b"import cones", "scripts/cones.py": b"", "scripts/old.py": b"# old.py"}
    (finding,) = check(replace(GOOD, body=SECTIONS + "Run scripts/fire.py"), files)
    assert (finding.rule, finding.path) == ("unreferenced-script", "scripts/old.py")


def test_secrets_are_found_in_every_text_file_and_in_the_header():
    files = {"notes.txt": f"第一行\n{API_KEY}".encode("utf-16"), "image.png": b"\0" + API_KEY.encode()}
    findings = check(replace(GOOD, extra={"env": {"KEY": API_KEY}}), files)
    assert [finding.place for finding in findings] == ["Header, line 1", "notes.txt, line 2"]
