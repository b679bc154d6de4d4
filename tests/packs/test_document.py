from contextlib import suppress

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from cadau.errors import Invalid, Refused, TooLarge
from skills.pack.document import Document, parse, parse_reply, read
from skills.pack.export import render
from skills.pack.portable import client_header
from skills.pack.slugs import is_slug, slugify, unique_slug
from skills.pack.text import decode
from tests.packs.builders import BODY, skill_md

quick = settings(derandomize=True, max_examples=150, deadline=None)


@pytest.mark.parametrize(
    "description",
    [
        "Logs a firing. Use when: the potter names a cone.",
        "Logs kiln #2 and its shelves # all of them",
        "**窑炉记录** 登记烧窑时使用。",
        "[Beta] Logs a firing",
        "{kiln} notes",
        "- logs a firing --- quickly",
        "&more !than @usual `code` 100%",
        '"Log it" or "note it"',
        "2026",
        "true",
    ],
)
def test_a_description_is_read_as_typed(description):
    assert parse(skill_md(description=description)).description == description


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ('"Say "log it" to start"', 'Say "log it" to start'),
        ("'The potter's log'", "The potter's log"),
        (">-\n  Logs a\n  firing.", "Logs a firing."),
        ("|\n  适用：登记。\n  不适用：配方。", "适用：登记。\n不适用：配方。"),
        ("|\n适用：登记。\n不适用：配方。", "适用：登记。\n不适用：配方。"),
        ("[Logs a firing, checks the cone]", "Logs a firing\nchecks the cone"),
        ("\n  - logs\n  - checks", "logs\nchecks"),
        ("\n  Use when: firing\n  Not for: glazes", "Use when: firing\nNot for: glazes"),
    ],
)
def test_quotes_blocks_and_lists_become_the_text_that_was_meant(typed, meant):
    assert parse(skill_md(description=typed)).description == meant


def test_other_keys_keep_their_values_even_beside_a_broken_one():
    more = "version: 1.10\nid: 007\nupdated: 2026-03-04\nhidden: true\nturns: 3 # at most\ncolor: #ff8800\n"
    more += "argument-hint: [file]\ntags: [a, b]\nmetadata:\n\tshelf: top\nmetadata:\n  note: see: above\n"
    reading = read(skill_md(description="Use when: asked", more=more))
    assert reading.document.extra == {
        "version": "1.10",
        "id": "007",
        "updated": "2026-03-04",
        "hidden": True,
        "turns": 3,
        "color": "#ff8800",
        "argument-hint": "[file]",
        "tags": ["a", "b"],
        "metadata": {"shelf": "top", "note": "see: above"},
    }
    assert any("“metadata” is in the header twice" in repair for repair in reading.repairs)


def test_a_key_in_another_script_is_no_part_of_the_description():
    document = parse(skill_md(description="Kiln #2", more="作者: 窑厂\n"))
    assert (document.description, document.extra) == ("Kiln #2", {"作者": "窑厂"})


def test_tools_and_secrets_are_permissions_and_other_kinds_stay_in_the_header():
    document = parse(skill_md(more="permissions:\n  tools: [http_request]\n  secrets: A, B\n  network: true\n"))
    assert document.permissions == {"tools": ["http_request"], "secrets": ["A", "B"]}
    assert document.extra == {"permissions": {"network": True}}


CLEAN = skill_md("窑炉记录", "适用：登记烧窑。")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_change_nothing(encoding, line_end):
    assert parse(decode(CLEAN.replace("\n", line_end).encode(encoding))) == parse(CLEAN)


@pytest.mark.parametrize(
    "text",
    [
        "\n\n" + CLEAN,
        "# Kiln\n\n" + CLEAN,
        "<!-- made by\nthe studio -->\n" + CLEAN,
        "```yaml\n" + CLEAN.replace("---\n#", "---\n```\n#"),
        CLEAN.replace("---\n", "--- \xa0\n"),
        CLEAN.replace("name: ", "name：").replace("description: ", "Description : "),
        CLEAN.replace("\nname", "\n  name").replace("\ndesc", "\n  desc"),
        CLEAN.replace("name: ", "**名称：** ").replace("description: ", "**描述：** "),
        CLEAN.replace("---\n#", "---#"),
        CLEAN.replace("---\n#", "\n#"),
    ],
)
def test_clutter_around_the_header_changes_nothing(text):
    assert parse(text) == parse(CLEAN)


def test_a_rule_in_the_body_is_not_taken_for_the_end_of_an_untidy_header():
    body = BODY + "\nThen file it.\n\n---\nThanks."
    assert parse(skill_md(body=body).replace("---\n#", "---#")).body == body


def test_real_content_above_the_header_moves_into_the_body():
    assert parse("# Kiln\n\nRead this first.\n\n" + skill_md()).body == "# Kiln\n\nRead this first.\n\n" + BODY


def test_a_missing_name_and_description_are_filled_in_and_listed():
    reading = read("---\nlicense: MIT\n---\n# Title\n\nLogs a firing.\n", "from-folder")
    assert (reading.document.name, reading.document.description) == ("from-folder", "Logs a firing.")
    assert len(reading.repairs) == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "no header"), (BODY, "no header"), (BODY + "\n---\n\nMore", "no header"), (CLEAN[4:], "no opening “---”")],
)
def test_a_file_without_a_header_is_refused_by_that_name(text, cause):
    with pytest.raises(Invalid, match=cause):
        parse(text)


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (skill_md(more=LAUGHS), "expands"),
        (skill_md(description="broken: too", more=LAUGHS), "expands"),
        (skill_md(more="deep: " + "[" * 500 + "]" * 500 + "\n"), "nested"),
        (skill_md(description="x" * 4097), "4097 characters"),
    ],
    ids=["aliases", "aliases beside a broken key", "nesting", "description"],
)
def test_a_header_past_the_limits_is_refused(text, cause):
    with pytest.raises(TooLarge, match=cause):
        parse(text)


@pytest.mark.parametrize(
    "reply",
    [
        "<think>\n---\nname: draft\n---\n</think>\n%s",
        "Let me see.\n</think>\n\n%s",
        "Here it is:\n\n```markdown\n%s```\n\nAnything else?",
    ],
)
def test_a_models_reply_loses_its_thinking_and_chatter(reply):
    text = skill_md(body="Send:\n\n```json\n{}\n```\n\nDone.\n")
    assert parse_reply(reply % text) == parse(text)


def test_names_in_any_script_get_distinct_valid_slugs():
    slugs = set()
    names = ["窑炉记录", "摇橹记录", "C++", "C#", "C", "Отчёт", "!!!", "???", "x" * 100, "x" * 101, "Ünï Cödé"]
    for name in names:
        slugs.add(unique_slug(name, slugs.__contains__))
    assert len(slugs) == len(names)
    assert all(map(is_slug, slugs))
    assert {"yao-lu-ji-lu", "yao-lu-ji-lu-2", "cpp", "c-sharp", "uni-code"} <= slugs


def test_the_export_has_only_specified_keys_and_a_description_that_clients_take():
    document = Document("窑炉记录", "🔥 Fires --- things. " * 100 + "End", BODY, {"tools": ["http_request"]})
    text = render(document, "yao-lu-ji-lu")
    header = yaml.safe_load(text.split("---")[1])
    assert list(header) == ["name", "description", "metadata"]
    assert len(header["description"].encode("utf-16-le")) <= 2 * 1024
    assert all(isinstance(value, str) for value in header["metadata"].values())
    assert parse(text) == document


def test_an_edit_to_an_exported_header_wins_over_what_was_kept_under_metadata():
    text = render(Document("窑炉记录", "Start. " + "x" * 1100, BODY), "yao-lu-ji-lu")
    edited = parse(text.replace("name: yao-lu-ji-lu", "name: glazes").replace("Start.", "Mixes glazes.", 1))
    assert edited.name == "glazes"
    assert edited.description.startswith("Mixes glazes.")


PIECES = [
    *"-:#'\"[]{}|>&*!%@`, \n\t\\\xa0\x7f\x85\u2028",
    "---",
    "name",
    "description",
    "true",
    "1.10",
    "1e3",
    "é",
    "窑",
    "🔥",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
VALUES = st.recursive(
    TEXTS | st.booleans() | st.none() | st.integers(-999, 999),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(TEXTS, inner, max_size=2),
    max_leaves=4,
)
KEYS = st.sampled_from(["metadata", "compatibility", "license", "allowed-tools", "hooks", "argument-hint"])
NAMES = TEXTS.map(lambda text: " ".join(text.splitlines()).strip() or "x")


@quick
@given(NAMES, TEXTS.map(str.strip), TEXTS, st.dictionaries(KEYS, VALUES, max_size=3))
def test_any_document_survives_export_and_import(name, description, body, extra):
    document = Document(name, description, body, {"secrets": ["A"]}, extra)
    text = render(document, slugify(name))
    assert parse(text) == document
    assert yaml.safe_load(text.split("---")[1]) == client_header(document, slugify(name))


@quick
@given(st.lists(TEXTS, max_size=6))
def test_any_header_is_read_or_refused(lines):
    with suppress(Refused):
        assert parse("---\nname: " + "\n".join(lines) + "\n---\n", "fallback").name


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_without_its_mark_is_read(encoding):
    assert parse(decode("---\nname: a\ndescription: b\n---\nIt’s 窑".encode(encoding))).body == "It’s 窑"


def test_nesting_past_the_yaml_parsers_own_limit_is_refused_too():
    with pytest.raises(TooLarge, match="nested"):
        parse(f"---\nname: a\nk: {'[' * 5000}{']' * 5000}\n---\n")
