"""Embeddings: a job stores those of skills and trigger tests, and a recall asks only for its message's."""

from functools import partial
from typing import Any

from django.db.models import F, QuerySet
from django.utils.translation import gettext as _

from cadau import environment
from cadau.database import release_connection
from cadau.errors import ModelFailed
from cadau.llm import Endpoint, embed
from cadau.workspaces.access import Actor
from cadau.workspaces.actions.spending import meter, require_under_cap
from cadau.workspaces.endpoints import embedding_endpoint
from skills.access.library import Library, indexed_body
from skills.access.skills import unarchived_skills
from skills.actions.patience import unless_hanging
from skills.actions.revisions import raise_revision, writing
from skills.models.skill import Skill
from skills.models.trigger_test import TriggerTest
from skills.models.vector import SkillVector, VectorCentre
from skills.recall.cards import digest, gist
from skills.recall.messages import parts_to_read

ROUND_SECONDS = environment.seconds("CADAU_EMBEDDING_SECONDS", 2)
JOB_SECONDS = 120
BATCH = 20


def embed_now(actor: Actor, library: Library, texts: list[str]) -> list[list[float]]:
    """For someone who is waiting. Empty when the workspace has no vectors to compare with."""
    endpoint = embedding_endpoint()
    if not (endpoint and library.centre and texts):
        return []
    with unless_hanging("embeddings", ROUND_SECONDS):
        return _embed(actor, endpoint, texts, ROUND_SECONDS, library.centre)


def message_text(message: str) -> str:
    return parts_to_read(message)[0]


def skills_without_vectors(actor: Actor, model: str) -> QuerySet[Skill]:
    return unarchived_skills(actor).exclude(vector__model=model, vector__revision__gt=F("revision"))


def tests_without_vectors(actor: Actor, model: str) -> QuerySet[TriggerTest]:
    return TriggerTest.objects.filter(skill__in=unarchived_skills(actor)).exclude(vector_model=model)


def store_some_vectors(*, actor: Actor) -> bool:
    """Embed one batch of what lacks a vector, and say whether there was any."""
    endpoint = embedding_endpoint()
    if endpoint is None:
        return False
    # The lock waits for a write that saw this job still queued, and so queued no other.
    with writing(actor):
        skills = list(skills_without_vectors(actor, endpoint.model).select_related("vector")[:BATCH])
        tests = list(tests_without_vectors(actor, endpoint.model)[:BATCH])
    if skills:
        _store_skills(actor, endpoint, skills)
    elif tests:
        _store_tests(actor, endpoint, tests)
    return bool(skills or tests)


def _store_skills(actor: Actor, endpoint: Endpoint, skills: list[Skill]) -> None:
    from skills.recall.vectors import skill_vector

    centre = _centre(actor, endpoint)
    made: dict[int, dict[str, Any]] = {}
    wanted: dict[int, tuple[str, str]] = {}
    for skill in skills:
        text = skill.name, skill.description, indexed_body(skill.source, skill.body_markdown)
        made[skill.pk] = {"model": endpoint.model, "digest": digest(*text)}
        old = getattr(skill, "vector", None)
        if old and (old.model, old.digest) == (endpoint.model, digest(*text)):
            made[skill.pk]["data"] = old.data
        else:
            wanted[skill.pk] = gist(*text)
    texts = list(dict.fromkeys(text for pair in wanted.values() for text in pair))
    raw = dict(zip(texts, _embed(actor, endpoint, texts, JOB_SECONDS, centre), strict=True))
    for skill_id, (notes, opening) in wanted.items():
        made[skill_id]["data"] = skill_vector(raw[notes], raw[opening], centre).tobytes()
    with writing(actor) as workspace:
        now = dict(unarchived_skills(actor).filter(pk__in=made).values_list("pk", "revision"))
        stamp = {"workspace": workspace, "revision": raise_revision(actor, workspace)}
        for skill in skills:
            if now.get(skill.pk) == skill.revision:
                SkillVector.objects.update_or_create(skill_id=skill.pk, defaults=made[skill.pk] | stamp)


def _store_tests(actor: Actor, endpoint: Endpoint, tests: list[TriggerTest]) -> None:
    from skills.recall.vectors import centred

    centre = _centre(actor, endpoint)
    raw = _embed(actor, endpoint, [message_text(test.message) for test in tests], JOB_SECONDS, centre)
    for test, vector in zip(tests, raw, strict=True):
        test.vector_model, test.vector = endpoint.model, centred(vector, centre).tobytes()
    TriggerTest.objects.bulk_update(tests, ["vector_model", "vector"])


def _centre(actor: Actor, endpoint: Endpoint) -> bytes:
    from skills.recall.vectors import BACKGROUND, centre_of

    centre = VectorCentre.objects.filter(model=endpoint.model).first()
    if centre is None:
        data = centre_of(_embed(actor, endpoint, BACKGROUND, JOB_SECONDS))
        centre = VectorCentre.objects.get_or_create(model=endpoint.model, defaults={"data": data})[0]
    return bytes(centre.data)


def _embed(actor: Actor, endpoint: Endpoint, texts: list[str], seconds: float, like: bytes = b"") -> list[list[float]]:
    require_under_cap(actor.workspace)
    release_connection()
    vectors = embed(endpoint, texts, seconds=seconds, on_usage=partial(meter, actor.workspace))
    if like and vectors and 4 * len(vectors[0]) != len(like):
        message = _(
            "The embedding server now gives vectors of another length for %(model)s. Use the new model's own name."
        )
        raise ModelFailed(message % {"model": endpoint.model})
    return vectors
