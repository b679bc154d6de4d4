"""Every door counts towards a skill's usage."""

from django.db.models import Sum

from skills.actions.usage import flush_uses
from skills.models.usage import Use


def uses():
    flush_uses()
    return dict(Use.objects.values_list("door").annotate(Sum("count")))


def test_recalls_reads_and_installs_count_but_lists_and_other_files_do_not(client, editor, pack, mcp, feed, model):
    flush_uses()
    Use.objects.all().delete()
    mcp.call("skills/list")
    mcp.tool("read_skill_file", skill=pack.slug, path="scripts/book.py")
    client.get(f"{feed}/agent-skills/index.json")
    client.get(f"{feed}/skills/{pack.slug}/scripts/book.py")
    assert uses() == {}

    mcp.tool("recall_skills", message="帮我识别发票")
    mcp.tool("read_skill", skill=pack.slug)
    mcp.call("resources/read", uri=f"skill://team/{pack.slug}/SKILL.md")
    client.get(f"{feed}/agent-skills/{pack.slug}.zip")
    client.get(f"{feed}/skills/{pack.slug}/SKILL.md")
    round_so_far = [{"role": "user", "content": "帮我识别发票"}]
    for messages in (round_so_far, [*round_so_far, {"role": "tool", "content": "Done"}]):
        editor.api.post("/v1/chat/completions", {"messages": messages})
    assert uses() == {"mcp": 3, "feed": 2, "gateway": 1}
