import json
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils.translation import get_language

from cadau.workspaces.access import Actor
from cadau.workspaces.models.workspace import Role
from conversations.access.tour import steps_on_offer
from conversations.actions.conversations import create_conversation
from conversations.actions.rounds import send_message
from conversations.models.conversation import Conversation
from conversations.models.round import Round
from conversations.models.tour import Tour
from conversations.transcripts.messages import normalise
from skills.actions.state import archive_skill
from skills.models.skill import Skill

SAMPLES = Path(__file__).resolve().parent.parent / "samples"


@transaction.atomic
def open_sample(*, actor: Actor) -> Conversation:
    """The actor's sample conversation, made in their language the first time."""
    tour = _own_tour(actor)
    if tour.sample is None:
        tour.language = get_language() or settings.LANGUAGE_CODE
        sample = _sample(tour.language)
        tour.sample = create_conversation(actor=actor, messages=normalise(sample["messages"]), title=sample["title"])
        tour.save()
    return tour.sample


def ask_again(*, actor: Actor) -> Round:
    """Start a conversation with a request like the sample's, in the sample's language."""
    tour = _own_tour(actor)
    sample = _sample(tour.language or settings.LANGUAGE_CODE)
    round = send_message(actor=actor, conversation=None, content=sample["later"])
    Tour.objects.filter(pk=tour.pk).update(later=round.conversation_id)
    return round


@transaction.atomic
def end_tour(*, actor: Actor, archive: bool) -> Skill | None:
    """Hide the steps for good. With `archive`, put the sample's skill away too, and return it."""
    progress = steps_on_offer(actor)
    Tour.objects.filter(pk=_own_tour(actor).pk).update(dismissed=True)
    return archive_skill(actor=actor, skill=progress.skill) if archive and progress and progress.skill else None


def _own_tour(actor: Actor) -> Tour:
    actor.require_write(Role.EDITOR)
    return Tour.objects.get_or_create(membership=actor.workspace.memberships.get(user=actor.user))[0]


def _sample(language: str) -> dict[str, Any]:
    return json.loads((SAMPLES / f"{language}.json").read_text(encoding="utf-8"))
