"""Every door gives an agent the same skills: its own workspace's live ones, at their published version."""

import json
from urllib.parse import urlsplit

import pytest
from django.test import Client

from cadau.workspaces.actions.members import remove_member
from cadau.workspaces.models.workspace import Membership
from skills.actions.usage import flush_uses
from skills.models.skill import Skill
from skills.models.usage import Use
from tests.conftest import review_everything
from tests.doors.conftest import Mcp
from tests.doors.test_gateway import WORK, user
from tests.doors.test_propose import NEW
from tests.packs.builders import unzip

MESSAGE = "帮我识别发票"
FIRST, SECOND = "读取发票号码", "核对税号"


class Agent:
    """Each method asks for the skill through one door, and returns all that came back."""

    def __init__(self, person, model, slug):
        self.api, self.mcp, self.model, self.slug = person.api, Mcp(person.api), model, slug
        self.feed = urlsplit(person.api.post("/api/v1/feeds", {}).json()["url"]).path + "/.well-known"

    def api_recall(self):
        return self.api.post("/api/v1/recall", {"message": MESSAGE}).text

    def api_messages(self):
        conversation = self.api.post("/api/v1/conversations", {"messages": [user("Hello")]}).json().get("id", 0)
        return self._told_to_model(f"/api/v1/conversations/{conversation}/messages", {"content": MESSAGE})

    def gateway(self):
        return self._told_to_model("/v1/chat/completions", {"messages": [user(MESSAGE)]})

    def mcp_recall(self):
        return str(self.mcp.send("tools/call", name="recall_skills", arguments={"message": MESSAGE}))

    def mcp_read(self):
        return str(self.mcp.send("tools/call", name="read_skill", arguments={"skill": self.slug}))

    def mcp_resource(self):
        return str(self.mcp.send("resources/read", uri=f"skill://team/{self.slug}/SKILL.md"))

    def feed_archive(self):
        answer = Client().get(f"{self.feed}/agent-skills/{self.slug}.zip")
        if answer.status_code != 200:
            return answer.text
        return unzip(answer)["SKILL.md"].decode()

    def feed_file(self):
        return Client().get(f"{self.feed}/skills/{self.slug}/SKILL.md").text

    def _told_to_model(self, url, body):
        self.model.requests.clear()
        self.api.post(url, body)
        return json.dumps(self.model.requests[-1:], ensure_ascii=False)


@pytest.fixture(params=[name for name in vars(Agent) if not name.startswith("_")])
def door(request):
    return request.param


@pytest.fixture
def asker(door, model, skill):
    """Call it with a person for a function that says which version's words they get through the door."""

    def for_person(person):
        ask = getattr(Agent(person, model, skill.slug), door)
        return lambda: next((words for text in [ask()] for words in (SECOND, FIRST) if words in text), None)

    return for_person


def change(person, skill, what, body=None):
    answer = person.api.post(f"/api/v1/skills/{skill.pk}/{what}", body or {})
    assert answer.status_code == 200, answer.text


def edit(person, skill):
    return person.api.patch(f"/api/v1/skills/{skill.pk}", {"body_markdown": f"1. {SECOND}。"})


def test_a_member_gets_it_until_they_are_removed_and_an_outsider_never(asker, admin, viewer, outsider):
    gets = asker(viewer)
    assert (gets(), asker(outsider)()) == (FIRST, None)
    remove_member(actor=admin.actor, member=Membership.objects.get(user=viewer.user))
    assert gets() is None


def test_pausing_and_archiving_take_it_away_until_they_are_undone(asker, editor, viewer, skill):
    gets = asker(viewer)
    assert gets() == FIRST
    change(editor, skill, "pause")
    assert gets() is None
    change(editor, skill, "resume")
    assert gets() == FIRST
    editor.api.delete(f"/api/v1/skills/{skill.pk}")
    assert gets() is None
    change(editor, skill, "restore")
    assert gets() == FIRST


def test_a_change_arrives_only_once_it_is_approved(asker, admin, editor, viewer, workspace, skill):
    gets = asker(viewer)
    review_everything(workspace)
    proposal = edit(editor, skill).json()["proposal_id"]
    assert gets() == FIRST
    admin.api.post(f"/api/v1/proposals/{proposal}/approve", {})
    assert gets() == SECOND


def test_a_withdrawn_version_gives_way_to_the_one_before_or_to_nothing(asker, admin, viewer, skill):
    gets = asker(viewer)
    edit(admin, skill)
    assert gets() == SECOND
    change(admin, skill, "versions/2/withdraw")
    assert gets() == FIRST
    change(admin, skill, "versions/1/withdraw")
    assert gets() is None


def test_a_use_is_counted_once_with_its_door_person_and_version(asker, door, viewer, skill):
    asker(viewer)()
    flush_uses()
    counted = Use.objects.values_list("skill", "version", "door", "user", "count")
    assert list(counted) == [(skill.pk, 1, door.partition("_")[0], viewer.user.pk, 1)]


def hand_in_by_api(api):
    api.post("/api/v1/skills", {"name": "Restart a pool"})


def hand_in_by_mcp(api):
    Mcp(api).send("tools/call", name="propose_skill", arguments={"skill_md": NEW})


def hand_in_by_gateway(api):
    api.post("/v1/chat/completions", {"messages": [*WORK, user("Save this as a skill")]})


@pytest.mark.parametrize("hand_in", [hand_in_by_api, hand_in_by_mcp, hand_in_by_gateway])
def test_writing_takes_an_editors_write_token_and_never_skips_review(hand_in, editor, viewer, workspace, run_jobs):
    review_everything(workspace)
    waiting = []
    for api in (viewer.api, editor.api_with("read"), editor.api):
        hand_in(api)
        run_jobs()
        waiting.append(len(editor.api.get("/api/v1/proposals").json()["results"]))
    assert (waiting, Skill.objects.exists()) == ([0, 0, 1], False)
