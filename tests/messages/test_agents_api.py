import pytest

from skills.pack.export import PackFile
from tests.messages.helpers import TOKEN, Talk, bearing


def test_an_agent_is_made_changed_taught_and_deleted(viewer, skill):
    made = viewer.api.post("/api/v1/agents", {"name": "小账", "soul": "说话简短。"}).json()
    assert (made["tools"], made["skill_ids"]) == (["read_skill_file"], None)
    path = f"/api/v1/agents/{made['id']}"
    viewer.api.patch(path, {"skill_ids": [skill.pk]})
    changed = viewer.api.patch(path, {"memory": "我在上海。"}).json()
    assert changed == made | {"skill_ids": [skill.pk], "memory": "我在上海。"}
    assert viewer.api.get("/api/v1/agents").json()["results"] == [changed]

    document = viewer.api.post(f"{path}/knowledge", {"title": "新规", "text": "一律记 6603。"}).json()
    viewer.api.patch(f"{path}/knowledge/{document['id']}", {"overrides": True})
    talk = Talk(viewer)
    viewer.api.patch(talk.path, {"agent_id": made["id"]})
    material = viewer.api.get(f"/api/v1/replies/{talk.say('你好')['id']}").json()["material"]
    assert all(text in material for text in ("说话简短", "6603", "上海"))

    assert viewer.api.delete(f"{path}/knowledge/{document['id']}").status_code == 204
    assert viewer.api.get(f"{path}/knowledge").json()["results"] == []
    assert viewer.api.delete(path).status_code == 204
    assert viewer.api.get(path).status_code == 404


@pytest.mark.parametrize(
    ("change", "status"),
    [({"name": " "}, 400), ({"tools": ["shell"]}, 400), ({"soul": "a\0"}, 400), ({"memory": "x" * 20_001}, 413)],
)
def test_a_bad_change_is_refused_and_leaves_the_agent_as_it_was(editor, agent, change, status):
    path = f"/api/v1/agents/{agent.pk}"
    before = editor.api.get(path).json()
    assert editor.api.patch(path, change).status_code == status
    assert editor.api.get(path).json() == before


def test_an_agent_takes_no_skill_of_another_workspace(editor, outsider):
    response = editor.api.post("/api/v1/agents", {"name": "A", "skill_ids": [outsider.write().pk]})
    assert (response.status_code, "no skill with the id" in response.json()["detail"]) == (400, True)


def test_not_even_an_admin_reads_anothers_agent(admin, agent):
    for path in (f"/api/v1/agents/{agent.pk}", f"/api/v1/agents/{agent.pk}/knowledge"):
        assert admin.api.get(path).status_code == 404


def test_a_secret_is_stored_granted_used_and_revoked(admin, talk, agent, model, ledger):
    path = "/api/v1/secrets/LEDGER_TOKEN"
    stored = admin.api.put(path, {"value": TOKEN, "hosts": [ledger.url]}).json()
    assert stored == {"name": "LEDGER_TOKEN", "hosts": [ledger.host], "is_set": True, "grants": []}
    granted = admin.api.post(f"{path}/grants", {"grantee": f"agent:{agent.pk}"}).json()
    assert admin.api.get("/api/v1/secrets").json()["results"] == [granted]
    model.queue(bearing(ledger.url), "Done", bearing(ledger.url))
    talk.say()
    admin.api.delete(f"{path}/grants/{granted['grants'][0]['id']}")
    talk.say()
    assert [heard.headers["Authorization"] for heard in ledger.heard] == [f"Bearer {TOKEN}"]
    assert admin.api.delete(path).status_code == 204


def test_a_host_is_allowed_with_confirmation_unless_that_is_waived(admin):
    row = admin.api.post("/api/v1/hosts", {"host": "https://API.example.com/v1"}).json()
    assert (row["host"], row["confirm_changes"]) == ("api.example.com", True)
    admin.api.post("/api/v1/hosts", {"host": row["host"], "confirm_changes": False})
    assert admin.api.get("/api/v1/hosts").json()["results"] == [row | {"confirm_changes": False}]
    admin.api.delete(f"/api/v1/hosts/{row['id']}")
    assert admin.api.get("/api/v1/hosts").json()["results"] == []


def test_scripts_are_approved_by_their_digest(admin, editor):
    path = f"/api/v1/skills/{editor.write(files={'scripts/a.py': PackFile(b'print(1)')}).pk}/script-approval"
    state = editor.api.get(path).json()
    assert (state["approved"], state["scripts"]) == (False, ["scripts/a.py"])
    assert editor.api.put(path, state).status_code == 403
    assert admin.api.put(path, {"digest": "0" * 64}).status_code == 412
    assert admin.api.put(path, state).json()["approved"]
    admin.api.delete(path)
    assert editor.api.get(path).json() == state


@pytest.mark.parametrize(
    "call", ["get hosts", "post hosts", "delete hosts/1", "get secrets", "put secrets/A", "post secrets/A/grants"]
)
def test_hosts_and_secrets_are_for_admins(editor, call):
    method, path = call.split()
    assert getattr(editor.api, method)(f"/api/v1/{path}").status_code == 403
