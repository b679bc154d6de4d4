import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.db import connection
from django.db.models import F
from django.utils import timezone

from cadau.errors import ModelFailed, Throttled
from cadau.llm import Usage
from cadau.workspaces.actions.spending import admit, meter, model_for, spent_today
from cadau.workspaces.models.spending import Pace, Spending

HELLO = [{"role": "user", "content": "Hello"}]


@pytest.fixture(autouse=True)
def _no_time_passes(monkeypatch):
    now = time.time()
    monkeypatch.setattr("cadau.workspaces.actions.rates.time", SimpleNamespace(time=lambda: now))


def admitted(actor):
    try:
        admit(actor)
    except Throttled:
        return False
    return True


def cap(workspace, tokens):
    workspace.daily_token_cap = tokens
    workspace.save()


def test_model_calls_are_limited_by_default(editor, model):
    actor = editor.actor
    assert [admitted(actor) for _ in range(301)] == [True] * 300 + [False]


def test_a_refusal_says_when_there_is_room_again(editor, model, settings):
    settings.CADAU_MODEL_CALLS_PER_MINUTE = 2
    assert [admitted(editor.actor) for _ in range(2)] == [True, True]
    with pytest.raises(Throttled, match="2 model calls a minute") as refusal:
        admit(editor.actor)
    Pace.objects.update(empty_at=F("empty_at") - int(refusal.value.headers["Retry-After"]))
    assert [admitted(editor.actor) for _ in range(2)] == [True, False]


def test_one_persons_calls_do_not_hold_up_another(editor, viewer, model, settings):
    settings.CADAU_MODEL_CALLS_PER_MINUTE = 1
    assert [admitted(person.actor) for person in (editor, editor, viewer)] == [True, False, True]


def test_without_a_model_nothing_is_spent_or_limited(editor, settings):
    settings.CADAU_MODEL_CALLS_PER_MINUTE = 1
    assert all(admitted(editor.actor) for _ in range(3))


@pytest.mark.django_db(transaction=True)
def test_racing_connections_share_one_limit_and_one_count(editor, model, settings):
    settings.CADAU_MODEL_CALLS_PER_MINUTE = 3
    actor = editor.actor

    def call(_number):
        try:
            meter(actor.workspace, Usage(2, 1))
            return admitted(actor)
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(call, range(16))) == 3
    assert spent_today(actor.workspace) == 48


def test_the_daily_cap_refuses_until_the_next_day(editor, workspace, model):
    cap(workspace, 18)
    admit(editor.actor)
    model_for(workspace, seconds=5)(HELLO)
    with pytest.raises(Throttled, match="18 model tokens") as refusal:
        admit(editor.actor)
    assert 0 < int(refusal.value.headers["Retry-After"]) <= 24 * 3600
    Spending.objects.update(day=timezone.now().date() - timedelta(days=1))
    assert admitted(editor.actor)


def test_work_under_way_finds_a_capped_model_unavailable(workspace, model):
    cap(workspace, 0)
    with pytest.raises(ModelFailed, match="model tokens for today"):
        model_for(workspace, seconds=5)(HELLO)
    assert model.requests == []


def test_reads_are_limited_only_when_configured(viewer, settings):
    assert viewer.api.get("/api/v1/skills").status_code == 200
    assert not Pace.objects.exists()
    settings.CADAU_REQUESTS_PER_MINUTE = 1
    assert viewer.api.get("/api/v1/skills").status_code == 200
    refused = viewer.api_with("read").get("/api/v1/skills")
    assert (refused.status_code, refused["Content-Type"]) == (429, "application/problem+json")
    assert 0 < int(refused["Retry-After"]) <= 60
