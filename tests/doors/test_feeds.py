import hashlib
from datetime import timedelta
from urllib.parse import quote

import pytest
import yaml
from django.utils import timezone

from cadau.workspaces.models.token import Token
from skills.actions.skills import roll_back_skill, update_skill
from skills.actions.state import archive_skill, set_paused
from skills.models.digests import Digests
from skills.pack.export import PackFile
from tests.conftest import review_everything
from tests.doors.conftest import FILES
from tests.packs.builders import unzip


def entries(client, feed, form="agent-skills"):
    return client.get(f"{feed}/{form}/index.json").json()["skills"]


def download(client, feed, entry):
    archive = client.get(f"{feed}/agent-skills/{entry['url']}").content
    assert entry["digest"] == f"sha256:{hashlib.sha256(archive).hexdigest()}"
    return unzip(archive)


def test_both_forms_serve_the_same_files(client, feed, pack):
    (archived,), (listed,) = entries(client, feed), entries(client, feed, "skills")
    files = download(client, feed, archived)
    assert files == {"SKILL.md": files["SKILL.md"]} | {path: file.data for path, file in FILES.items()}
    assert {path: client.get(f"{feed}/skills/{pack.slug}/{quote(path)}").content for path in listed["files"]} == files


@pytest.mark.parametrize("description", ["", "😀" * 600, "适用：发票。" * 400])
def test_an_entry_has_the_description_of_its_file_and_clients_accept_it(client, feed, editor, description):
    editor.write(description=description)
    (entry,) = entries(client, feed)
    header = yaml.safe_load(download(client, feed, entry)["SKILL.md"].split(b"---\n")[1])
    assert entry["description"] == header["description"]
    assert 0 < len(entry["description"].encode("utf-16-le")) <= 2 * 1024


def test_an_edit_changes_the_digest_and_a_rollback_brings_the_old_one_back(client, feed, editor, pack):
    (first,) = entries(client, feed)
    pack = update_skill(actor=editor.actor, skill=pack, files={"scripts/book.py": None})
    (second,) = entries(client, feed)
    assert "scripts/book.py" not in download(client, feed, second)
    roll_back_skill(actor=editor.actor, skill=pack, version=1)
    assert entries(client, feed) == [first] != [second]


def test_digests_from_other_export_code_are_made_again(client, feed, pack):
    before = entries(client, feed)
    Digests.objects.update(exporter="older", archive_sha256="0" * 64)
    assert entries(client, feed) == before


def test_only_the_workspaces_active_published_skills_are_served(client, feed, editor, outsider, workspace):
    paused, archived, _live = (editor.write(name) for name in ("paused", "archived", "live"))
    outsider.write("foreign")
    set_paused(actor=editor.actor, skill=paused, paused=True)
    archive_skill(actor=editor.actor, skill=archived)
    review_everything(workspace)
    assert editor.api.post("/api/v1/skills", {"name": "held"}).status_code == 202
    for form in ("agent-skills", "skills"):
        assert [entry["name"] for entry in entries(client, feed, form)] == ["live"]
    for slug in ("paused", "archived", "foreign", "held"):
        assert client.get(f"{feed}/agent-skills/{slug}.zip").status_code == 404
        assert client.get(f"{feed}/skills/{slug}/SKILL.md").status_code == 404


def test_the_index_takes_the_same_queries_however_many_skills(client, feed, editor, django_assert_num_queries):
    for number in range(5):
        editor.write(f"skill {number}", files=FILES)
    entries(client, feed)
    with django_assert_num_queries(3):
        assert len(entries(client, feed)) == 5


def test_an_unchanged_index_is_not_sent_again(client, feed, editor, skill):
    index = f"{feed}/agent-skills/index.json"
    known = {"If-None-Match": client.head(index)["ETag"]}
    assert client.get(index, headers=known).status_code == 304
    set_paused(actor=editor.actor, skill=skill, paused=True)
    assert client.get(index, headers=known).json()["skills"] == []


def test_two_dots_in_a_file_name_do_not_void_the_older_index(client, feed, editor):
    editor.write(files={"references/a..b.md": PackFile(b"text")})
    assert entries(client, feed, "skills")[0]["files"] == ["SKILL.md"]
    assert "references/a..b.md" in download(client, feed, entries(client, feed)[0])


def test_a_skills_html_is_never_served_as_a_page(client, feed, editor):
    editor.write("page", files={"assets/a.html": PackFile(b"<h1>Hello</h1>")})
    answer = client.get(f"{feed}/skills/page/assets/a.html")
    assert (answer["Content-Type"], answer["X-Content-Type-Options"]) == ("application/octet-stream", "nosniff")


def test_a_feed_ends_when_it_is_revoked(client, feed, viewer, editor):
    (listed,) = viewer.api.get("/api/v1/feeds").json()["results"]
    assert editor.api.delete(f"/api/v1/feeds/{listed['id']}").status_code == 404
    assert viewer.api.delete(f"/api/v1/feeds/{listed['id']}").status_code == 204
    assert "revoked" in client.get(f"{feed}/skills/index.json").json()["detail"]


def test_a_feed_expires(client, feed):
    token = Token.objects.get(scope="feed")
    assert (token.expires_at - token.created_at).total_seconds() == pytest.approx(timedelta(days=90).total_seconds())
    Token.objects.update(expires_at=timezone.now())
    assert client.get(f"{feed}/skills/index.json").status_code == 404


def test_a_feed_token_opens_nothing_else_and_no_other_token_opens_a_feed(client, feed, editor):
    bearer = {"Authorization": f"Bearer {feed.split('/')[2]}"}
    assert client.get("/api/v1/skills", headers=bearer).status_code == 401
    assert client.post("/mcp", headers=bearer).status_code == 401
    assert client.get(f"/feeds/{editor.api.token}/.well-known/skills/index.json").status_code == 404


def test_a_read_only_token_makes_no_feed(editor):
    assert editor.api_with("read").post("/api/v1/feeds", {}).status_code == 403


def test_the_sites_root_has_no_index(client, db):
    assert client.get("/.well-known/skills/index.json").status_code == 404
    assert client.get("/.well-known/agent-skills/index.json").status_code == 404
