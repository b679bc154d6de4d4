"""What `scale` times. A GET route is found by itself, so only queries, writes, MCP calls and commands are listed."""

import json
import re
from itertools import count

from tests.services.team import conversation_about

LIST_ROUTES = """
from django.urls import get_resolver
def walk(patterns, prefix="/"):
    for one in patterns:
        route = prefix + str(one.pattern)
        yield from walk(one.url_patterns, route) if hasattr(one, "url_patterns") else [route]
print("\\n".join(walk(get_resolver().url_patterns)))
"""
# Their work is the whole library or the whole audit trail, so they take time in step with it.
WHOLE = re.compile(r"skills/export|audit\.(csv|jsonl)|index\.json|purge|cadau (backup|restore|export$|doctor|test)")
W, API = "/w/team", "/api/v1"
READS = [
    *(f"{base}/skills?{query}" for base in (W, API) for query in ("q={word}", "q=the", "q=工作", "page=3")),
    *(f"{base}/skills?{query}" for base in (W, API) for query in ("source=builtin", "state=archived&q={word}")),
    *(f"{base}/audit?{query}" for base in (W, API) for query in ("skill={old_id}", "action=skill.rolled_back")),
    *(f"{W}/skills/{{{which}}}{tab}" for which in ("old_id", "long_id") for tab in ("", "/edit", "/history", "/diff")),
    *(f"{API}/skills/{{{which}}}{part}" for which in ("old_id", "long_id") for part in ("", "/versions", "/export")),
    *(f"{W}/insights/{kind}" for kind in ("unused", "overlaps", "findings")),
    f"{W}/skills/{{old_id}}/diff?from=1",
    f"{W}/skills/suggest?q={{word}}",
    "/feeds/{secret}/.well-known/skills/{slug}/SKILL.md",
    f"{W}/skills/{{skill_id}}/files/download?path=scripts/run.py",
    f"{W}/messages/list?q={{word}}",
    f"{W}/insights?days=365",
    f"{API}/conversations?q={{word}}",
    "/admin/skills/skill/?q={word}",
    "/admin/skills/skill/{old_id}/change/",
    "/admin/skills/skill/{old_id}/history/",
]
BRIEF = re.compile(
    r"^GET /w/team/(skills(\?q={word}|/{skill_id}|/{old_id}/history|/{long_id})?|audit|insights(/health|\?days=365)?)$"
    r"|^GET /api/v1/(skills(\?q={word}|/{skill_id})?|tests|insights/health)$|agent-skills/index|targets|admin.*\?q="
    r"|recall$|^PATCH|^Deposit|^MCP (recall_skills|read_skill)$"
)
_numbers = count()


def requests(site):
    """By name, a function that does it once."""
    facts, send = site.facts, site.send
    skill, long = (f"/skills/{facts[which]}" for which in ("skill_id", "long_id"))
    talk = f"{API}/conversations/{site.team.talk('invoices')}"
    long_body = site.team.call("GET", long[1:])["body_markdown"]

    def fields(body=facts["body"]):
        number = next(_numbers)
        return {"name": f"New {number}", "description": f'Use when: "x{number}"', "body_markdown": f"{body}- {number}"}

    def changed(body=facts["body"]):
        return {"body_markdown": fields(body)["body_markdown"]}

    def document():
        return "---\nname: {name}\ndescription: '{description}'\n---\n{body_markdown}".format(**fields())

    def post(path, **body):
        return lambda: send("POST", path, json=body)

    def both(first, second):
        return lambda: [first(), second()]

    def tool(name, **arguments):
        return lambda: site.mcp("tools/call", name=name, arguments=arguments)

    def review(verdict):
        site.mcp("tools/call", name="propose_skill", arguments={"skill_md": proposal()})
        newest = site.team.call("GET", "proposals?page_size=200")["results"][-1]
        send("POST", f"{API}/proposals/{newest['id']}/{verdict}", json={})

    def proposal():
        notes = f'Use when: "tidy sheet {next(_numbers)}"; a sheet is untidy. Not for: deleting sheets.'
        body = "## Instructions\n1. Sort it.\n\n## Done when\n- It is sorted.\n\n## Failure signals\n- It is locked.\n"
        return f"---\nname: Tidy {next(_numbers)}\ndescription: '{notes}'\n---\n{body}"

    def withdraw():
        send("POST", f"{API}/skills/{facts['old_id']}/versions/{next(withdrawn)}/withdraw", json={})

    def upload(path, name, text):
        return lambda: send("POST", path, files={"file": (name, text())})

    withdrawn, uri = count(10), site.mcp("resources/list")["resources"][0]["uri"]
    return {
        "POST /api/v1/recall": post(f"{API}/recall", message=facts["message"]),
        "POST /api/v1/recall, Chinese": post(f"{API}/recall", message="帮我把这个月的工作报告整理一下，然后发给经理"),
        "POST /api/v1/recall, explained": post(f"{API}/recall", message=facts["message"], explain=True),
        "POST /api/v1/skills": lambda: send("POST", f"{API}/skills", json=fields()),
        "PATCH /api/v1/skills/ID": lambda: send("PATCH", API + skill, json=changed()),
        "PATCH /api/v1/skills/LONG": lambda: send("PATCH", API + long, json=changed(long_body)),
        "PUT a file": lambda: send("PUT", f"{API}{skill}/files/notes.md", files={"file": b"%d" % next(_numbers)}),
        "PUT an owner": lambda: send("PUT", f"{API}{skill}/owner", json={"owner_id": 1}),
        "PUT a rating": lambda: send("PUT", f"{API}{skill}/rating", json={"helpful": True}),
        "Roll back twice": both(*(post(f"{API}/skills/{facts['old_id']}/rollback", version=n) for n in (1, 2))),
        "Pause and resume": both(post(f"{API}{skill}/pause"), post(f"{API}{skill}/resume")),
        "Archive and restore": both(lambda: send("DELETE", API + skill), post(f"{API}{skill}/restore")),
        "Copy a skill": post(f"{API}{skill}/copy"),
        "Withdraw a version": withdraw,
        "POST /api/v1/purge": post(f"{API}/purge", value="a-value-that-never-leaked"),
        "POST /api/v1/feeds": post(f"{API}/feeds"),
        "POST /api/v1/skills/import": upload(f"{API}/skills/import", "SKILL.md", document),
        "POST /api/v1/conversations": post(f"{API}/conversations", messages=conversation_about("parcels")),
        "POST /api/v1/conversations/import": upload(
            f"{API}/conversations/import", "chat.json", lambda: json.dumps(conversation_about(next(_numbers)))
        ),
        "Send a message": post(f"{talk}/messages", content=facts["message"]),
        "Deposit, until done": lambda: site.finish(site.team.deposit(f"sheets{next(_numbers)}")),
        "Summarise a type, until done": lambda: site.finish(
            send("POST", f"{API}/skills/conv/{facts['skill_id']}/function-type/infer").json()["id"]
        ),
        "Propose over MCP and approve": lambda: review("approve"),
        "Propose over MCP and reject": lambda: review("reject"),
        "Editor: save a new skill": lambda: send("POST", f"{W}/skills/new", data=fields()),
        "Editor: preview": lambda: send("POST", f"{W}/skills/preview", data=fields()),
        "Editor: check": lambda: send("POST", f"{W}/skills/check", data=fields()),
        "Editor: check LONG": lambda: send("POST", f"{W}/skills/check", data=fields(long_body)),
        "Try a message": lambda: send("POST", f"{W}/skills/try", data={"message": facts["message"]}),
        "Messages: send": lambda: send("POST", f"{W}/messages/send", data={"content": facts["message"]}),
        "MCP tools/list": lambda: site.mcp("tools/list"),
        "MCP recall_skills": tool("recall_skills", message=facts["message"]),
        "MCP read_skill": tool("read_skill", skill=facts["slug"]),
        "MCP read_skill_file": tool("read_skill_file", skill=facts["slug"], path="references/fields.md"),
        "MCP resources/list": lambda: site.mcp("resources/list"),
        "MCP resources/read": lambda: site.mcp("resources/read", uri=uri),
        "MCP skills/list": lambda: site.mcp("skills/list"),
        "MCP skills/get": lambda: site.mcp("skills/get", uri=uri),
    } | _commands(site, document)


def _commands(site, document):
    server, folder = site.server, site.server.folder
    (folder / "SKILL.md").write_text(document())
    (folder / "chat.json").write_text(json.dumps(conversation_about("parcels")))

    def run(*arguments):
        return lambda: server.run(*arguments)

    def anew(name, *command):
        (folder / name).unlink(missing_ok=True)
        server.run(*command, folder / name)

    return {
        "cadau --help": run("--help"),
        "cadau bootstrap": run("bootstrap", "--user", "admin", "--workspace", "team"),
        "cadau password_link": run("password_link", "admin"),
        "cadau folders": run("folders"),
        "cadau lint": run("lint", "--fail-on", "error", folder / "SKILL.md"),
        "cadau test": run("test"),
        "cadau distil": run("distil", folder / "chat.json"),
        "cadau import": run("import", folder / "SKILL.md"),
        "cadau export SKILL": lambda: anew("one.zip", "export", site.facts["slug"], "-o"),
        "cadau export": lambda: anew("all.zip", "export", "-o"),
        "cadau doctor": run("doctor"),
        "cadau backup": lambda: anew("backup.zip", "backup"),
        "cadau restore": run("restore", "--replace", folder / "backup.zip"),
    }
