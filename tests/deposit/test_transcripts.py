import json
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from hypothesis import given
from hypothesis import strategies as st

from cadau.errors import Invalid
from conversations.models.conversation import Conversation, Message
from conversations.transcripts.messages import normalise
from conversations.transcripts.reading import read_transcripts
from skills.pack.document import parse
from tests.deposit.talk import KEY, RAISED_LIMIT, RESTOCK, calls, says, talk, user
from tests.packs.builders import zip_of

FORMATS = Path(__file__).with_name("formats")
FILES = sorted(path.name for path in FORMATS.iterdir() if path.name != "expected.json")
EXPECTED = json.loads((FORMATS / "expected.json").read_bytes())["messages"]
TWO = json.dumps([{"title": "Oats", "messages": RESTOCK}, {"title": "Rye", "messages": RAISED_LIMIT}]).encode()


def said(messages):
    return [(one["role"], one["content"]) for one in messages if one["role"] != "tool" and one["content"]]


def read(data):
    return read_transcripts(data)[0].messages()


def upload(person, data, **fields):
    file = SimpleUploadedFile("chat.json", data)
    return person.api.post("/api/v1/conversations/import", {"file": file, **fields}, format="multipart")


@pytest.mark.parametrize("name", FILES)
def test_each_format_gives_the_live_branch_without_thinking(name):
    messages = [one for one in read((FORMATS / name).read_bytes()) if one["role"] != "system"]

    assert said(messages) == said(EXPECTED)
    assert [one["role"] for one in messages].count("tool") == [one["role"] for one in EXPECTED].count("tool")


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(name, encoding):
    data = (FORMATS / name).read_bytes()

    assert read(data.decode().replace("\n", "\r\n").encode(encoding)) == read(data)


def test_chatgpts_export_is_read_from_its_zip():
    data = (FORMATS / "chatgpt-conversations.json").read_bytes()

    assert read(zip_of({"user.json": "{}", "conversations.json": data})) == read(data)


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_zip_that_cannot_be_unpacked_within_its_stated_size_is_refused(method):
    with pytest.raises(Invalid, match="unusual compression"):
        read_transcripts(zip_of({"conversations.json": TWO}, method=method))


def test_a_log_that_is_still_being_written_is_read_to_its_last_whole_line():
    data = (FORMATS / "claude-code-session.jsonl").read_bytes()

    assert read(data + b'{"type": "assis') == read(data)


def test_json_is_read_inside_a_code_fence_whatever_the_case_of_its_roles():
    assert read(b'```json\n[{"role": "User", "content": "Go"}]\n```') == user("Go")


def test_a_pasted_chat_is_split_by_speaker_but_not_inside_code():
    text = "**用户**：导出名单\n```\nUser: x\n```\n[10:02] Assistant: 好了"

    assert said(read(text.encode())) == [("user", "导出名单\n```\nUser: x\n```"), ("assistant", "好了")]


def test_thinking_goes_in_tags_fields_and_tools():
    reasoned = [{"role": "assistant", "content": "Done.", "reasoning_content": "musing"}]
    messages = talk(user("Go"), says("<think>musing</think>"), calls("think", {"thought": "musing"}, "ok"), reasoned)

    assert normalise(messages) == talk(user("Go"), says("Done."))


def test_a_file_of_several_is_listed_and_chosen_from_with_secrets_masked(viewer):
    listed = upload(viewer, TWO, preview=True).json()["conversations"]
    assert ([one["title"] for one in listed], Conversation.objects.count()) == (["Oats", "Rye"], 0)

    upload(viewer, TWO, choose=[1])

    assert Conversation.objects.get().title == "Rye"
    assert KEY not in str(list(Message.objects.values()))


@pytest.mark.parametrize(
    ("data", "fields", "cause"),
    [
        (b"Dear diary", {}, "No conversation was found"),
        (b'{"messages": [\n{oops}\n]}', {}, "line 2"),
        (b'{"role": "user", "content": "a"}\n{"role": "user", "content": "b",}', {}, "line 2"),
        (b'{"mapping": 3}', {}, "malformed"),
        (b"PK\x03\x04...", {}, "damaged"),
        (b'[{"role": "user", "content": "hi"}, {"role": "cat"}]', {}, "Message 2"),
        (TWO, {"choose": [2]}, "holds 2 conversations"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(editor, data, fields, cause):
    answer = upload(editor, data, **fields)

    assert (answer.status_code, Conversation.objects.count()) == (400, 0)
    assert cause in answer.json()["detail"]


def _places(value):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        yield from _places(inner) if isinstance(inner, dict | list) else ()


@given(st.sampled_from(FILES), st.data(), st.sampled_from([None, 7, "", "x", [], {}, [None], [{}], True]))
def test_a_damaged_file_is_read_or_refused(name, data, junk):
    text = (FORMATS / name).read_text(encoding="utf-8")
    records = [json.loads(line) for line in text.splitlines()] if name.endswith("l") else [json.loads(text)]
    holder, key = data.draw(st.sampled_from(list(_places(records))))
    holder[key] = junk

    with suppress(Invalid):
        for transcript in read_transcripts("\n".join(map(json.dumps, records)).encode()):
            assert isinstance(transcript.title, str)
            assert all(isinstance(one["content"], str | None) for one in transcript.messages())


def test_distil_prints_a_skill_and_its_update_with_no_database(tmp_path, capsys):
    (tmp_path / "chats.json").write_bytes(TWO)
    call_command("distil", tmp_path / "chats.json", choose=0)
    (tmp_path / "SKILL.md").write_text(capsys.readouterr().out, encoding="utf-8")

    call_command("distil", tmp_path / "chats.json", choose=1, update=tmp_path / "SKILL.md")

    assert "above 60 sacks" in parse(capsys.readouterr().out).body
    with pytest.raises(Invalid, match="1  Rye"):
        call_command("distil", tmp_path / "chats.json")


@pytest.mark.parametrize(
    ("text", "hidden"),
    [
        ("publish --otp 771204", "771204"),
        ("管理端 admin / Door@5566x", "5566x"),
        ("短信验证码是 650213", "650213"),
        ("加签 SECa81f0c3d92b74e65a1c8", "a81f0c3d"),
        ("Pay with 4111 1111 1111 1111.", "4111"),
        ("The passphrase is maple river candle stone.", "candle"),
        ("data:\n  stripe: c2tfbGl2ZV81MUhh\nkind: Secret", "c2tf"),
        ('{"kind": "Secret", "data": {"a": "cGFzc3cwcmQt", "stripe": "c2tfbGl2ZV81MUhh"}}', "c2tf"),
        ("【思考】也许有捷径【/思考】好了。", "捷径"),
    ],
)
def test_codes_cards_and_thinking_are_not_stored(text, hidden):
    assert hidden not in normalise([{"role": "assistant", "content": text}])[0]["content"]


@pytest.mark.parametrize(
    "text",
    ["The passphrase is kept inside the vault.", "Rows 4000 4100 4200 4301", "【思考】为什么天是蓝的？", "SPIN 12345"],
)
def test_what_only_looks_like_them_stays(text):
    assert normalise([{"role": "assistant", "content": text}])[0]["content"] == text
