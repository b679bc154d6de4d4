"""What does not count as a use of a skill."""

from skills.actions.usage import flush_uses
from skills.models.usage import Use
from tests.doors.test_gateway import INVOICE, TOOL_TURNS


def uses():
    flush_uses()
    return sum(Use.objects.values_list("count", flat=True))


def test_lists_and_other_files_do_not_count(client, pack, mcp, feed):
    before = uses()
    mcp.call("skills/list")
    mcp.tool("read_skill_file", skill=pack.slug, path="scripts/book.py")
    client.get(f"{feed}/agent-skills/index.json")
    client.get(f"{feed}/skills/{pack.slug}/scripts/book.py")
    assert uses() == before


def test_a_gateway_round_counts_once_however_many_tools_it_calls(editor, skill, model):
    before = uses()
    for calls in range(3):
        editor.api.post("/v1/chat/completions", {"messages": INVOICE + TOOL_TURNS * calls})
    assert uses() == before + 1
