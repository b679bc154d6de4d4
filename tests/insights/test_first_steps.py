import pytest

from conversations.access.tour import ESTABLISHED, steps_on_offer
from conversations.actions.tour import ask_again
from conversations.models.conversation import Conversation
from skills.models.skill import Skill
from tests.conftest import review_everything


def is_offered(person):
    return 'id="first-steps"' in person.browser.get(person.url("skills")).text


def deposit_sample(person, run_jobs, language="en", **choice):
    person.browser.post(person.url("open_sample"), headers={"Accept-Language": language})
    sample = Conversation.objects.get(author=person.user)
    person.browser.post(person.url("start_deposit", sample.pk), choice)
    run_jobs()
    return sample


@pytest.mark.parametrize(("language", "name"), [("en", "meeting room"), ("zh-CN", "预订会议室")])
def test_the_sample_becomes_a_clean_skill_that_the_later_request_recalls(editor, run_jobs, language, name):
    deposit_sample(editor, run_jobs, language)
    skill = Skill.objects.get()
    assert (name in skill.name, skill.findings) == (True, [])
    later = ask_again(actor=editor.actor).messages.get().content
    assert [found["id"] for found in editor.api.post("/api/v1/recall", {"message": later}).json()["skills"]] == [
        skill.pk
    ]


def test_the_steps_are_for_editors_of_a_young_workspace_until_they_hide_them(admin, editor, viewer):
    assert [is_offered(person) for person in (admin, editor, viewer)] == [True, True, False]
    editor.browser.post(editor.url("dismiss_tour"))
    assert [is_offered(person) for person in (admin, editor)] == [True, False]
    for number in range(ESTABLISHED):
        admin.write(f"Skill {number}")
    assert not is_offered(admin)


def test_the_guide_shows_on_the_samples_pages_and_to_its_person_only(admin, editor, skill, run_jobs):
    sample = deposit_sample(editor, run_jobs)
    made = Skill.objects.get(source="conversation")
    visits = [
        (editor, "conversation", sample),
        (editor, "skill", made),
        (editor, "skill", skill),
        (admin, "skill", made),
    ]
    shown = ['id="guide"' in person.browser.get(person.url(page, row.pk)).text for person, page, row in visits]
    assert shown == [True, True, False, False]


def test_where_every_change_is_reviewed_the_steps_wait_for_the_approval(workspace, admin, editor, run_jobs):
    review_everything(workspace)
    deposit_sample(editor, run_jobs)
    waiting = steps_on_offer(editor.actor).proposal_id
    assert editor.url("proposal", waiting) in editor.browser.get(editor.url("skills")).text
    admin.api.post(f"/api/v1/proposals/{waiting}/approve")
    assert steps_on_offer(editor.actor).step == 2


def test_finishing_never_archives_a_real_skill_that_the_sample_updated(editor, skill, run_jobs):
    deposit_sample(editor, run_jobs, skill=skill.pk)
    editor.browser.post(editor.url("dismiss_tour"), {"archive": ""})
    assert Skill.objects.get().archived_at is None
