"""A lived-in workspace, and a visit to one page of each kind that its links lead to."""

import io
import zipfile
from collections import deque
from urllib.parse import parse_qs, urlsplit

from django.urls import resolve

from tests.conftest import BODY, NOTES
from tests.live import wait_for
from tests.messages import story
from tests.messages.helpers import script_selector

PACK = {
    "SKILL.md": "---\nname: Weekly totals\ndescription: Use to add up the week's totals.\n"
    "permissions:\n  tools: [run_skill_script]\n  secrets: [LEDGER_TOKEN]\n---\n"
    "Run `scripts/sum.sh`, then read [the notes](references/notes.md).\n\n| Day | Total |\n|---|--:|\n| Monday | 3 |\n",
    "scripts/sum.sh": "wc -l < /input/rows.csv\n",
    "references/notes.md": "# Notes\nWeeks start on Monday.\n",
}


def move_in(cadau, model, page):
    """Fill the workspace, and sign `page` in as its admin, who is also the operator."""
    api = cadau.bootstrap()
    cadau.bootstrap(user="editor")

    def post(path, **json):
        return api.post(path, json=json).raise_for_status().json()

    skill = post("skills", name=story.NAME, description=NOTES, body_markdown=BODY)
    edit = {"body_markdown": BODY.replace("发票号码", "发票号码和金额"), "reason": "补上金额"}
    api.patch(f"skills/{skill['id']}", json=edit).raise_for_status()
    post(f"skills/{skill['id']}/tests", message="帮我识别发票", should_recall=True)
    post(f"skills/{skill['id']}/tests", message="这张单子记一下", should_recall=True)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, text in PACK.items():
            archive.writestr(path, text)
    api.post("skills/import", files={"file": ("totals.zip", packed.getvalue())}).raise_for_status()

    script_selector(model)
    model.queue("1. 读出发票号码。\n2. 记到 **6602** 科目。\n\n已入账。")
    talk = post("conversations", messages=[])["id"]
    post(f"conversations/{talk}/messages", content="帮我识别发票并入账，差旅费一律记 6602 科目")
    cadau.run("shell", "-c", "Workspace.objects.update(review_every_change=True)")
    api.patch(f"skills/{skill['id']}", json={"body_markdown": BODY.replace("一行", "一行记录")}).raise_for_status()
    wait_for(lambda: not api.get("jobs?active=true").json()["results"])

    cadau.sign_in(page, operator=True)
    page.goto(f"{cadau.url}/w/team/agents/new")
    page.fill("[name=name]", "Bookkeeper")
    page.press("[name=name]", "Enter")
    page.wait_for_url("**/agents/1")
    return [f"/w/team/skills/{skill['id']}", f"/w/team/skills/{skill['id'] + 1}"]


def kind_of(url):
    """Parameters choose what a view shows, so their names count. In Django's admin they only filter."""
    parts = urlsplit(url)
    match = resolve(parts.path)
    return "-".join([match.view_name, *([] if match.namespace == "admin" else sorted(parse_qs(parts.query)))])


def visit_all(page, site, paths):
    """Open one page of each kind, breadth first, and yield the kind while it is open."""
    waiting, seen = deque(site + path for path in paths), {kind_of(path) for path in paths}
    while waiting:
        url = waiting.popleft()
        answer = page.request.get(url)
        assert answer.ok, f"{url} answered {answer.status}"
        if not answer.headers["content-type"].startswith("text/html"):
            continue
        page.goto(url)
        page.wait_for_function("() => !document.querySelector('.htmx-request, #api:not(:has(.opblock))')")
        links = page.eval_on_selector_all("a[href]", "links => links.map(link => link.href)")
        yield kind_of(url)
        for link in links:
            if link.startswith(site) and (kind := kind_of(link)) not in seen:
                seen.add(kind)
                waiting.append(link)
