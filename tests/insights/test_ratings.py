from conversations.actions.conversations import create_conversation
from conversations.models.round import Round
from skills.models.rating import Rating


def round_with(person, skill):
    conversation = create_conversation(actor=person.actor, messages=[{"role": "user", "content": "识别发票"}])
    recalled = [{"id": skill.pk, "name": skill.name, "version": 1}]
    return Round.objects.create(conversation=conversation, status="done", recalled=recalled)


def test_a_thumb_on_a_reply_rates_its_skills_and_can_be_changed_or_taken_back(viewer, skill):
    url = viewer.url("rate_round", round_with(viewer, skill).pk)
    for thumb, stored in (("up", [True]), ("down", [False]), ("none", [])):
        buttons = viewer.browser.post(url, {"thumb": thumb}).text
        assert [rating.helpful for rating in Rating.objects.filter(skill=skill, version=1)] == stored
        assert buttons.count('aria-pressed="true"') == len(stored)


def test_only_its_author_rates_a_reply(viewer, admin, skill):
    url = viewer.url("rate_round", round_with(viewer, skill).pk)
    assert admin.browser.post(url, {"thumb": "up"}).status_code == 404


def test_the_api_keeps_one_rating_a_person_and_version(viewer, outsider, skill):
    url = f"/api/v1/skills/{skill.pk}/rating"
    assert [viewer.api.put(url, {"helpful": helpful}).status_code for helpful in (True, False)] == [204, 204]
    assert Rating.objects.get().helpful is False
    assert viewer.api.put(url, {"helpful": True, "version": 2}).status_code == 404
    assert outsider.api.put(url, {"helpful": True}).status_code == 404
