import json

import pytest

from audit.models import Event
from cadau.jobs.models import Job
from cadau.workspaces.models.workspace import Workspace
from conversations.models.conversation import Conversation
from skills.actions.skills import update_skill
from skills.models.content import document_of
from skills.models.proposal import Proposal
from skills.models.skill import Skill
from tests.deposit.talk import KEY, RAISED_LIMIT, RESTOCK, WRITTEN, says, talk, user
from tests.model_server import Answer


@pytest.fixture
def deposit(editor, run_jobs):
    def run(messages, before_the_job=None, **options):
        conversation = editor.api.post("/api/v1/conversations", {"messages": messages}).json()
        started = editor.api.post(f"/api/v1/conversations/{conversation['id']}/deposit", options)
        assert started.status_code == 202, started.content
        if before_the_job:
            before_the_job()
        run_jobs()
        return editor.api.get(f"/api/v1/jobs/{started.json()['id']}").json()

    return run


@pytest.fixture
def flour(deposit):
    return Skill.objects.get(pk=deposit(RESTOCK)["skill_id"])


def edit(person, skill, old, new):
    skill.refresh_from_db()
    assert old in skill.body_markdown
    return update_skill(actor=person.actor, skill=skill, changes={"body": skill.body_markdown.replace(old, new)})


def test_with_no_model_the_rules_publish_a_skill_and_say_so(deposit, editor):
    job = deposit(RESTOCK)

    skill = editor.api.get(f"/api/v1/skills/{job['skill_id']}").json()
    assert (job["status"], job["drafted_by"], job["result"]["outcome"]) == ("done", "rules", "published")
    assert "No model" in job["notes"][1]
    assert (skill["source"], skill["version"], skill["findings"]) == ("conversation", 1, [])
    assert KEY not in json.dumps(skill)
    assert Skill.objects.get().permissions == {"tools": ["http_request"], "secrets": ["API_KEY"]}
    assert Event.objects.filter(action="skill.created").count() == 1


def test_the_model_writes_the_skill_and_then_its_type(deposit, model):
    model.queue(WRITTEN, "Purchasing")

    job = deposit(RESTOCK)

    skill = Skill.objects.get()
    assert (job["drafted_by"], skill.name, skill.function_type, skill.version) == (
        "model",
        "Reorder flour",
        "Purchasing",
        1,
    )
    assert KEY not in model.heard


@pytest.mark.parametrize("answer", [Answer(status=500), Answer(WRITTEN[:300], drop=True)])
def test_a_failing_model_leaves_a_draft_by_the_rules(deposit, model, answer):
    model.default = answer

    job = deposit(RESTOCK)

    assert (job["status"], job["drafted_by"]) == ("done", "rules")
    assert "The model failed" in job["notes"][1]
    assert Skill.objects.get().function_type


def test_a_chat_in_which_nothing_was_done_gets_questions(deposit):
    job = deposit(talk(user("Good morning!"), says("Good morning! How can I help?")))

    assert (job["skill_id"], job["result"]["outcome"]) == (None, "not_ready")
    assert "What counts as done?" in job["notes"]
    assert not Skill.objects.exists()


def test_a_near_duplicate_waits_in_review_until_the_first_is_archived(deposit, flour, editor):
    held = deposit(RAISED_LIMIT)

    proposal = Proposal.objects.get(pk=held["result"]["proposal_id"])
    assert (held["skill_id"], proposal.cause, proposal.similar) == (None, "near_duplicate", flour)
    editor.api.delete(f"/api/v1/skills/{flour.pk}")
    assert deposit(RAISED_LIMIT)["skill_id"]


def test_two_skills_that_share_only_template_text_are_both_published(deposit):
    jobs = [
        deposit(talk(user(request), says("Done, it is ready."))) for request in ("Label the jars", "Print the rota")
    ]

    assert all(job["skill_id"] for job in jobs)


def test_an_update_replaces_a_rule_and_keeps_the_rest(deposit, flour):
    job = deposit(RAISED_LIMIT, skill_id=flour.pk)

    updated = Skill.objects.get()
    assert (job["skill_id"], updated.version) == (flour.pk, 2)
    assert updated.body_markdown == flour.body_markdown.replace(
        "above 40 sacks needs the owner's approval.\n",
        "above 60 sacks needs the owner's approval.\n- Always ask for delivery before noon.\n",
    )


def test_an_update_of_a_paused_skill_says_that_nobody_gets_it_yet(deposit, flour, editor):
    editor.api.post(f"/api/v1/skills/{flour.pk}/pause")

    assert "is paused" in deposit(RAISED_LIMIT, skill_id=flour.pk)["notes"][1]


def test_an_update_with_nothing_new_makes_no_version(deposit, flour):
    job = deposit(RESTOCK, skill_id=flour.pk)

    assert (job["result"]["outcome"], Skill.objects.get().version) == ("unchanged", 1)


def test_an_update_that_rewrites_a_hand_written_line_waits_in_review(deposit, flour, editor):
    edit(editor, flour, "needs the owner's approval", "needs the owner's written approval")

    job = deposit(RAISED_LIMIT, skill_id=flour.pk)

    assert (job["skill_id"], Proposal.objects.get().cause, Skill.objects.get().version) == (None, "hand_edits", 2)
    assert editor.api.post(f"/api/v1/proposals/{job['result']['proposal_id']}/approve").status_code == 200
    assert "above 60 sacks needs the owner's written approval" in Skill.objects.get().body_markdown


def test_an_edit_made_while_the_job_ran_is_merged(deposit, flour, editor, model):
    document = document_of(flour)

    def answer(_request):
        return (
            f"---\nname: x\ndescription: {json.dumps(document.description)}\n---\n{document.body.replace('40', '60')}"
        )

    model.queue(answer)
    job = deposit(RAISED_LIMIT, skill_id=flour.pk, preview=True)
    edit(editor, flour, "## Done when\n", "## Done when\n\n- The invoice is filed.")
    editor.api.post(f"/api/v1/deposits/{job['id']}/publish")

    body = Skill.objects.get(version=3).body_markdown
    assert "The invoice is filed" in body
    assert "above 60 sacks" in body


def test_an_edit_of_the_same_line_in_the_meantime_is_a_conflict(deposit, flour, editor):
    job = deposit(RAISED_LIMIT, skill_id=flour.pk, preview=True)
    edit(editor, flour, "40 sacks", "50 sacks")

    settled = editor.api.post(f"/api/v1/deposits/{job['id']}/publish").json()

    assert (settled["outcome"], Proposal.objects.get().cause) == ("held", "conflict")
    assert "50 sacks" in Skill.objects.get().body_markdown


def test_a_workspace_that_reviews_everything_holds_a_deposit_with_its_tests(deposit):
    Workspace.objects.update(review_every_change=True)

    job = deposit(RESTOCK)

    proposal = Proposal.objects.get()
    assert (job["skill_id"], proposal.cause, Skill.objects.count()) == (None, "required", 0)
    assert {should for _message, should in proposal.tests} == {True, False}


def test_a_preview_is_private_until_published_once(deposit, editor, admin):
    path = f"/api/v1/deposits/{deposit(RESTOCK, preview=True)['id']}"

    assert "/v2/purchases" in editor.api.get(path).json()["draft"]["body_markdown"]
    assert (admin.api.get(path).status_code, admin.api.post(f"{path}/publish").status_code) == (404, 404)
    assert not Skill.objects.exists()
    assert [editor.api.post(f"{path}/publish").status_code for _ in range(2)] == [200, 409]
    assert Skill.objects.count() == 1


def test_undo_archives_a_new_skill_and_rolls_an_update_back(deposit, editor):
    made = deposit(RESTOCK)
    first = Skill.objects.get()
    updated = deposit(RAISED_LIMIT, skill_id=first.pk)

    assert editor.api.post(f"/api/v1/deposits/{made['id']}/undo").status_code == 409
    assert editor.api.post(f"/api/v1/deposits/{updated['id']}/undo").json()["outcome"] == "undone"
    assert document_of(Skill.objects.get(version=3)) == document_of(first)

    other = deposit(talk(user("Label the jars"), says("Done, they are labelled.")))
    editor.api.post(f"/api/v1/deposits/{other['id']}/undo")
    assert Skill.objects.get(pk=other["skill_id"]).archived_at


def test_a_conversation_deleted_before_the_job_ran_makes_no_skill(deposit):
    job = deposit(RESTOCK, before_the_job=Conversation.objects.all().delete)

    assert (job["status"], Skill.objects.count()) == ("failed", 0)


def test_only_an_editor_deposits_and_only_their_own_conversation(editor, viewer, admin, outsider, skill):
    def path(person, messages=RESTOCK):
        conversation = person.api.post("/api/v1/conversations", {"messages": messages}).json()
        return f"/api/v1/conversations/{conversation['id']}/deposit"

    assert viewer.api.post(path(viewer)).status_code == 403
    assert admin.api.post(path(editor)).status_code == 404
    assert editor.api_with("read").post(path(editor)).status_code == 403
    assert outsider.api.post(path(outsider), {"skill_id": skill.pk}).status_code == 404
    assert editor.api.post(path(editor, [])).status_code == 400
    assert not Job.objects.exists()


@pytest.mark.parametrize(
    ("reply", "tag", "by"), [("票据录入", "票据录入", "model"), ("This skill reads invoices.", "财务处理", "rules")]
)
def test_summarising_the_type_keeps_the_version(editor, skill, model, run_jobs, reply, tag, by):
    model.queue(reply)

    job = editor.api.post(f"/api/v1/skills/conv/{skill.pk}/function-type/infer").json()
    run_jobs()

    skill.refresh_from_db()
    assert (skill.function_type, skill.version, Job.objects.get(pk=job["id"]).drafted_by) == (tag, 1, by)


def test_a_viewer_cannot_summarise_the_type(viewer, skill):
    assert viewer.api.post(f"/api/v1/skills/conv/{skill.pk}/function-type/infer").status_code == 403
