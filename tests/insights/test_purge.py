import json
from pathlib import Path
from urllib.parse import quote

import pytest
from django.db import connection

from audit.models import Event
from cadau.workspaces.actions.tokens import create_token
from cadau.workspaces.endpoints import forget_endpoints
from conversations.actions.permissions import grant_secret, store_secret
from conversations.models.agent import Agent, Knowledge
from conversations.models.conversation import Attachment, Message
from skills.access.skills import get_version, load_files
from skills.actions.skills import update_skill
from skills.actions.trigger_tests import add_tests
from skills.models.skill import Skill
from skills.models.trigger_test import TriggerTest
from skills.models.vector import SkillVector
from skills.pack.export import PackFile
from tests.conftest import BODY, NOTES
from tests.deposit.talk import http, says, talk, user
from tests.insights.test_review import hold

# A customer's number: no rule takes it for a secret, so it is stored wherever it is typed.
VALUE = "KH-7731-0942"
ENCODINGS = ("utf-8", "utf-16-le", "utf-16-be")


def holds(data):
    return any(VALUE.lower().encode(encoding) in data.lower() for encoding in ENCODINGS)


def tables_holding_it():
    """From the database's own list of tables, so that a new model cannot be forgotten."""
    found = set()
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
            cells = (cell for row in cursor.fetchall() for cell in row)
            if any(holds(bytes(c) if isinstance(c, bytes | memoryview) else str(c).encode()) for c in cells):
                found.add(table)
    return found


def files_holding_it():
    database = Path(connection.settings_dict["NAME"])
    return [path.name for path in database.parent.glob(f"{database.name}*") if holds(path.read_bytes())]


def purge(person, value=VALUE):
    return person.api.post("/api/v1/purge", {"value": value})


def leak_it_everywhere(admin, editor, run_jobs):
    files = {
        f"references/{VALUE}.md": PackFile(f"客户 {VALUE}\n".encode("gb18030")),
        "references/notepad.txt": PackFile(f"客户 {VALUE}\r\n".encode("utf-16")),
        "assets/seal.png": PackFile(b"\x89PNG\r\n\x1a\n\0" + VALUE.encode()),
    }
    body = f"{BODY}\n{'填充。' * 3000}\n打开 https://crm.example.com/?q={quote(f'客户 {VALUE}')}\n"
    header = {"extra": {"customer": VALUE}, "permissions": {"secrets": ["CRM_TOKEN"]}}
    skill = editor.write(f"给 {VALUE} 开单", f"{NOTES} {VALUE}", body, files, **header)
    add_tests(actor=editor.actor, skill=skill, tests=[(f"给 {VALUE} 识别发票", True)])
    rejected = hold(admin, skill, body=f"1. 找 {VALUE}。")
    editor.api.post(f"/api/v1/proposals/{rejected.pk}/reject", {"comment": f"别写 {VALUE}"})
    store_secret(actor=admin.actor, name="CRM_TOKEN", value="s3cr3t-crm-2030", hosts=["crm.example.com"])
    grant_secret(actor=admin.actor, name="CRM_TOKEN", grantee=f"skill:{skill.pk}")
    create_token(actor=editor.actor, name=f"for {VALUE}", scope="read")
    agent = Agent.objects.create(workspace=editor.workspace, owner=editor.user, name="Clerk", memory=VALUE)
    Knowledge.objects.create(agent=agent, title="Customers", text=VALUE)

    messages = talk(
        user(f"Renew the contract of customer {VALUE}. Always copy {VALUE} into the note."),
        http(f"POST https://crm.example.com/renewals/{VALUE}", {"status": "ok", "id": VALUE}, {"note": VALUE}),
        says(f"{VALUE} is renewed."),
    )
    conversation = editor.api.post("/api/v1/conversations", {"messages": messages}).json()["id"]
    editor.api.post(f"/api/v1/conversations/{conversation}/deposit", {})
    editor.api.post(f"/api/v1/conversations/{conversation}/messages", {"content": f"帮 {VALUE} 识别发票"})
    attached = {"name": "list.txt", "kind": "text", "media_type": "text/plain", "size": len(VALUE)}
    Attachment.objects.create(message=Message.objects.first(), data=VALUE.encode(), **attached)
    run_jobs()
    return skill


@pytest.fixture
def embeddings(model, monkeypatch):
    monkeypatch.setenv("CADAU_EMBEDDING_MODEL", "scripted")
    forget_endpoints()
    return model


@pytest.mark.django_db(transaction=True)
def test_a_purged_value_is_nowhere_in_the_database_or_its_files(admin, editor, run_jobs, embeddings):
    skill = leak_it_everywhere(admin, editor, run_jobs)
    assert tables_holding_it() >= {
        "audit_event",
        *(f"conversations_{name}" for name in ("agent", "attachment", "conversation", "knowledge", "message", "round")),
        *(f"skills_{name}" for name in ("blob", "proposal", "skill", "skillversion", "triggertest")),
        *(f"workspaces_{name}" for name in ("notice", "token")),
    }
    assert connection.vendor != "sqlite" or files_holding_it()
    vectors = [SkillVector.objects.get(skill=skill).data, TriggerTest.objects.filter(skill=skill).get().vector]
    assert all(vectors)

    answer = admin.api.post(f"/api/v1/skills/{skill.pk}/versions/1/withdraw", {"leaked_value": VALUE}).json()

    assert tables_holding_it() == set()
    assert (answer["purged"]["files"], answer["purged"]["compacted"]) == (3, True)
    assert connection.vendor != "sqlite" or files_holding_it() == []
    assert not SkillVector.objects.filter(skill=skill).exists()
    assert not TriggerTest.objects.filter(skill=skill).get().vector
    assert Event.objects.get(action="value.purged").actor == "admin"

    embeddings.requests.clear()
    run_jobs()
    assert SkillVector.objects.filter(skill=skill).exists()
    assert VALUE not in json.dumps(embeddings.requests)


def test_the_rest_of_each_version_survives_and_rolls_back(admin):
    skill = admin.write(body=f"1. 找 {VALUE}。\n", files={"references/a.md": PackFile(f"客户 {VALUE}".encode())})
    update_skill(actor=admin.actor, skill=skill, changes={"body": "1. 新的。\n"}, files={"references/a.md": None})
    assert purge(admin).json()["skill_ids"] == [skill.pk]
    old = get_version(skill, 1)
    assert old.body_markdown == "1. 找 [purged]。\n"
    assert load_files(old.files)["references/a.md"].data.decode() == "客户 [purged]"
    assert admin.api.post(f"/api/v1/skills/{skill.pk}/rollback", {"version": 1}).json()["version"] == 3


def test_search_and_recall_forget_it_at_once(admin):
    admin.write(body="1. 找 zq77310942。\n")
    assert admin.api.get("/api/v1/skills?q=zq77310942").json()["results"]
    purge(admin, "zq77310942")
    assert admin.api.get("/api/v1/skills?q=zq77310942").json()["results"] == []
    assert "找 [purged]" in admin.api.post("/api/v1/recall", {"message": "识别发票"}).json()["material"]


def test_another_workspace_keeps_its_own_copy(admin, outsider):
    files = {"references/a.md": PackFile(VALUE.encode())}
    _ours, theirs = (person.write(body=VALUE, files=files) for person in (admin, outsider))
    purge(admin)
    theirs.refresh_from_db()
    assert (theirs.body_markdown, load_files(theirs.files)) == (VALUE, files)


def test_names_that_would_become_equal_stay_distinct(admin):
    for name in ("Renew [purged]", f"Renew {VALUE}"):
        admin.write(name)
    assert purge(admin).status_code == 200
    assert len({skill.name for skill in Skill.objects.all()}) == 2
    assert tables_holding_it() == set()


def test_a_purge_cannot_take_a_person_out_of_the_audit_trail(admin):
    admin.user.username = "admin-2030"
    admin.user.save()
    admin.write()
    purge(admin, "admin-2030")
    assert set(Event.objects.values_list("actor", flat=True)) == {"admin-2030"}


def test_only_an_admin_purges_and_the_page_never_repeats_the_value(admin, editor):
    editor.write(body=VALUE)
    assert (purge(editor).status_code, purge(admin, "short").status_code) == (403, 400)
    page = admin.browser.post(admin.url("purge"), {"value": VALUE}).text
    assert "The value is purged" in page
    assert VALUE not in page
