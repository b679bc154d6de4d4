"""Fill the workspace "team" for `scale`, and print what it holds as JSON. It runs inside `cadau shell`."""

import json
import random
from datetime import timedelta
from itertools import accumulate

import wordfreq
from django.contrib.auth.models import User
from django.utils import timezone

from audit.models import Event
from cadau.workspaces.access import Door, actor_for_member
from conversations.actions.agents import save_agent
from conversations.actions.conversations import create_conversation
from conversations.transcripts.messages import normalise
from skills.actions.digests import refresh_digests
from skills.actions.drafts import Origin, check
from skills.actions.proposals import propose
from skills.actions.skills import create_skill, update_skill
from skills.models.proposal import Cause
from skills.models.skill import Skill
from skills.models.usage import Use
from skills.pack.document import Document
from skills.pack.export import PackFile

VERSIONS, LONG_BODY = 500, 290_000
EVENTS_A_SKILL, USES_A_SKILL = 100, 20
FRAMES = {
    "en": (" ", ".", 'Use when: "{}", "{}"; {}.\nNot for: {}.', ["Instructions", "Done when", "Failure signals"]),
    "zh": ("", "。", "适用：“{}”“{}”；{}。\n不适用：{}。", ["使用说明", "完成标准", "失败信号"]),
}


class Writer:
    """Made-up text, whose words are as frequent as they are in the language."""

    def __init__(self, language):
        self.gap, self.stop, self.notes, self.headings = FRAMES[language]
        self.vocabulary = [word for word in wordfreq.top_n_list(language, 20_000) if word.isalpha()]
        self.weights = list(accumulate(1 / (rank + 10) for rank in range(len(self.vocabulary))))
        self.random = random.Random(language)

    def words(self, count):
        return self.gap.join(self.random.choices(self.vocabulary, cum_weights=self.weights, k=count))

    def topic(self):
        return self.gap.join(self.random.choices(self.vocabulary[500:6000], k=2))

    def lines(self, count):
        return "".join(f"- {self.words(16)}{self.stop}\n" for _ in range(count))

    def document(self, number, lines=12):
        topic = self.topic()
        notes = self.notes.format(topic, self.topic(), self.words(16), self.topic())
        body = "\n".join(f"## {heading}\n{self.lines(lines)}" for heading in self.headings)
        return Document(f"{topic} {number}", notes, body)


def seed(size):
    actor = actor_for_member(User.objects.get(), "team", Door.PAGE)
    english, chinese = Writer("en"), Writer("zh")
    files = {"references/fields.md": PackFile(english.lines(40).encode()), "scripts/run.py": PackFile(b"print(1)\n")}
    usual = create_skill(actor=actor, document=english.document(0), files=files)
    usual = update_skill(actor=actor, skill=usual, changes={"body": usual.body_markdown + english.lines(1)})

    old = create_skill(actor=actor, document=english.document(1))
    for _ in range(VERSIONS - 1):
        old = update_skill(actor=actor, skill=old, changes={"body": usual.body_markdown + english.lines(1)})
    text = english.lines(4000)[:LONG_BODY]
    long = create_skill(actor=actor, document=Document("Long", 'Use when: "the long one"', text))
    update_skill(actor=actor, skill=long, changes={"body": text.replace(" the ", " one ", 200)})

    for number in range(3, size):
        create_skill(actor=actor, document=(english if number % 3 else chinese).document(number))
    for number in range(size // 100 + 1):
        draft = check(english.document(f"proposed {number}"), {}, Origin())
        proposal = propose(actor=actor, draft=draft, skill=None, source="manual", cause=Cause.REQUIRED)
    for turns in [4] * (size // 10) + [200]:
        said = [{"role": ("user", "assistant")[turn % 2], "content": english.lines(3)} for turn in range(turns)]
        conversation = create_conversation(actor=actor, messages=normalise(said))
    agent = save_agent(actor=actor, name="Helper")
    _age(actor, size)
    refresh_digests(Skill.objects.all())
    facts = {"skill_id": usual.pk, "old_id": old.pk, "long_id": long.pk, "slug": usual.slug, "agent_id": agent.pk}
    facts |= {"proposal_id": proposal.pk, "conversation_id": conversation.pk, "body": usual.body_markdown}
    print(json.dumps(facts | {"message": f"Please do the {usual.name} for this week", "word": usual.name.split()[0]}))


def _age(actor, size):
    """A year of audit events and recalls."""
    skills, now, chance = list(Skill.objects.values_list("pk", "name")), timezone.now(), random.Random(0)
    own = {"workspace_id": actor.workspace_id}

    def year(count):
        return ((now - timedelta(days=365 * (1 - step / count)), *chance.choice(skills)) for step in range(count))

    edit = own | {"actor": "admin", "door": "page", "action": "skill.updated", "target_type": "skill"}
    events = (
        Event(created_at=at, target_id=pk, skill_id=pk, target=name, detail={"version": 1}, **edit)
        for at, pk, name in year(size * EVENTS_A_SKILL)
    )
    Event.objects.bulk_create(events, 2000)
    uses = (
        Use(at=at, skill_id=pk, version=1, door="mcp", user=actor.user, **own)
        for at, pk, _name in year(size * USES_A_SKILL)
    )
    Use.objects.bulk_create(uses, 2000)
