"""Several processes on PostgreSQL and Redis, and each of them failing."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from itertools import count

import httpx2
import pytest

from tests.live import LiveCadau, wait_for
from tests.model_server import Answer
from tests.services.team import TOPICS, Team, follow, signed_in, start_reply

pytestmark = pytest.mark.services


@contextmanager
def deposits_at_the_model(cluster, team, topics=TOPICS[:4]):
    """Deposits that are in mid-job until the block ends."""
    hold = threading.Event()
    cluster.model.default = Answer("Let me see", hold=hold)
    jobs = [team.deposit(topic) for topic in topics]
    wait_for(lambda: len(cluster.model.requests) >= len(jobs))
    try:
        yield jobs
    finally:
        hold.set()


@contextmanager
def editing_all_the_while(team):
    """Every edit that was answered with 200 must be in the history afterwards, once."""
    path, done = f"skills/{team.write('Busy')}", threading.Event()
    numbers, answers = count(), {}

    def edit():
        while not done.wait(0.02):
            body = f"1. Edit {next(numbers)}."
            with suppress(httpx2.TransportError):
                answers[body] = team.api.patch(path, json={"body_markdown": body})

    with ThreadPoolExecutor(3) as pool:
        editors = [pool.submit(edit) for _ in range(3)]
        try:
            wait_for(lambda: len(answers) > 5)
            yield
        finally:
            done.set()
    for editor in editors:
        editor.result()
    assert {answer.status_code for answer in answers.values()} <= {200, 503}
    latest = team.call("GET", path)["version"]
    stored = {number: team.call("GET", f"{path}/versions/{number}")["body_markdown"] for number in range(1, latest + 1)}
    assert len(set(stored.values())) == latest
    assert all(stored[answer.json()["version"]] == body for body, answer in answers.items() if answer.is_success)


def test_each_process_recalls_what_another_has_just_written(cluster, teams):
    cluster.model.default = Answer(status=400)

    def recalled(team):
        return [skill["id"] for skill in team.call("POST", "recall", message="Please reconcile the ledger")["skills"]]

    assert recalled(teams[1]) == []
    skill_id = teams[0].write("reconcile the ledger")
    assert recalled(teams[1]) == recalled(teams[0]) == [skill_id]
    teams[1].api.delete(f"skills/{skill_id}")
    assert recalled(teams[0]) == []


def test_processes_share_one_rate_limit(cluster, tmp_path):
    limit = {"CADAU_REQUESTS_PER_MINUTE": "2"}
    with ExitStack() as stack:
        servers = [LiveCadau(tmp_path / name, **cluster.environment | limit) for name in "ab"]
        for server in servers:
            stack.callback(server.kill)
            server.start("--no-worker")
        token = cluster.new_team()[0].api.token
        statuses = [servers[number % 2].client(token).get("me").status_code for number in range(4)]
    assert statuses == [200, 200, 429, 429]


def test_a_process_with_another_key_refuses_to_start(cluster, tmp_path):
    refused = LiveCadau(tmp_path, **cluster.environment | {"CADAU_SECRET_KEY": "another"}).attempt("worker")
    assert refused.returncode == 1
    assert "CADAU_SECRET_KEY" in refused.stderr


def test_jobs_outlive_the_killing_of_every_process(cluster, teams):
    with editing_all_the_while(teams[0]), deposits_at_the_model(cluster, teams[1]) as jobs:
        for member in cluster.members:
            member.kill()
        cluster.start()
    teams[0].check_deposited_once(jobs)


def test_a_worker_that_is_told_to_stop_hands_its_jobs_to_another(cluster, teams):
    assert cluster.workers[1].stop() == 0
    with deposits_at_the_model(cluster, teams[0]) as jobs:
        cluster.start()
        assert cluster.workers[0].stop() == 0
    teams[0].check_deposited_once(jobs)


def test_a_reply_whose_web_process_is_killed_keeps_its_message_and_ends(cluster, teams):
    cluster.model.default = Answer("Half of a", hold=threading.Event())
    browser = signed_in(cluster.webs[0], f"admin-of-{teams[0].slug}")
    reply = start_reply(browser, teams[0].slug, "Zzz")
    browser.base_url = cluster.webs[1].url
    wait_for(lambda: "Half of" in browser.get(reply).text)
    cluster.webs[0].kill()
    page = wait_for(lambda: "The server stopped" in (page := browser.get(reply).text) and page, 120)
    assert "Zzz" in page


def test_nothing_waits_for_redis(cluster, teams):
    with editing_all_the_while(teams[0]), deposits_at_the_model(cluster, teams[1], TOPICS[:2]) as jobs:
        cluster.redis.client.flushall()
        jobs.append(teams[0].deposit(TOPICS[2]))
        cluster.redis.stop()
        jobs.append(teams[1].deposit(TOPICS[3]))
    teams[0].check_deposited_once(jobs)
    ready = httpx2.get(f"{cluster.webs[0].url}/readyz")
    assert (ready.status_code, ready.json()) == (200, {"database": "ok", "redis": "unreachable"})
    cluster.redis.start()
    teams[0].check_deposited_once([*jobs, teams[0].deposit(TOPICS[4])])


def test_every_process_rides_out_a_crash_of_postgresql(cluster, teams):
    ready = [f"{web.url}/readyz" for web in cluster.webs]
    with editing_all_the_while(teams[0]):
        with deposits_at_the_model(cluster, teams[1]) as jobs:
            cluster.postgresql.stop()
        refused = teams[1].api.get("skills")
        assert refused.status_code == httpx2.get(ready[1], timeout=60).status_code == 503
        assert "database" in refused.json()["detail"]
        cluster.postgresql.start()
        wait_for(lambda: all(httpx2.get(url, timeout=60).is_success for url in ready))
    assert [member.process.poll() for member in cluster.members] == [None] * 4
    teams[0].check_deposited_once(jobs)


@pytest.mark.parametrize(
    "answer", [Answer(status=429), Answer(status=500), Answer("---\nname: Half", drop=True)], ids=["429", "500", "drop"]
)
def test_a_failing_model_loses_no_message_and_no_deposit(cluster, teams, answer):
    cluster.model.default = answer
    path = f"conversations/{teams[0].talk('parcels')}"
    assert teams[0].api.post(f"{path}/messages", json={"content": "And the early ones?"}).status_code == 502
    assert [message["content"] for message in teams[1].call("GET", path)["messages"]].count("And the early ones?") == 1
    job = teams[1].deposit("invoices")
    assert teams[0].finish(job)["drafted_by"] == "rules"
    teams[0].check_deposited_once([job])


def test_a_model_that_hangs_is_given_up_on(cluster, tmp_path):
    cluster.model.default = Answer(delay=600)
    server = LiveCadau(tmp_path, **cluster.environment, CADAU_MAX_REPLY_SECONDS="1", CADAU_SELECTOR_SECONDS="1")
    try:
        team = Team(server.start("--no-worker"), cluster.new_team()[0].api.token)
        skill_id, path = team.write("reconcile the ledger"), f"conversations/{team.talk('parcels')}"
        assert team.call("POST", "recall", message="reconcile the ledger")["skills"][0]["id"] == skill_id
        assert team.api.post(f"{path}/messages", json={"content": "Hello?"}).status_code == 502
        assert team.call("GET", path)["messages"][-1]["content"] == "Hello?"
    finally:
        server.kill()


def test_racing_edits_rollbacks_and_deposits_each_make_one_version(teams):
    skill_id = teams[0].finish(teams[0].deposit("invoices"))["skill_id"]
    path = f"skills/{skill_id}"
    same = {"If-Match": teams[0].api.get(path).headers["ETag"]}

    def edit(number, **headers):
        return teams[number % 2].api.patch(path, json={"body_markdown": f"1. Edit {number}."}, headers=headers)

    def race(number):
        team = teams[number % 2]
        if number % 10 == 5:
            return team.finish(team.deposit(TOPICS[number // 10], skill_id=skill_id))
        return team.call("POST", f"{path}/rollback", version=1) if number % 5 == 0 else edit(number).json()

    with ThreadPoolExecutor(12) as pool:
        guarded = pool.map(lambda number: edit(100 + number, **same).status_code, range(12))
        assert sorted(guarded) == [200] + [412] * 11
        answers = list(pool.map(race, range(50)))
    for number in (number for number in range(50) if number % 5):
        stored = teams[1].call("GET", f"{path}/versions/{answers[number]['version']}")
        assert stored["body_markdown"] == f"1. Edit {number}."


def test_fifty_slow_replies_leave_the_skills_center_working(cluster, teams):
    hold, team = threading.Event(), teams[0]
    cluster.model.default = Answer("Slowly ", hold=hold)
    browser = signed_in(team.server, f"admin-of-{team.slug}")
    replies = [start_reply(browser, team.slug, f"Zzz {number}") for number in range(50)]
    wait_for(lambda: len(cluster.model.requests) >= 50)
    with ExitStack() as streams:
        streams.callback(hold.set)
        for reply in replies:
            assert streams.enter_context(follow(browser, reply, "Slowly")).is_success
        team.write("Written meanwhile")
        assert "Written meanwhile" in browser.get(f"/w/{team.slug}/skills?q=meanwhile").text
        assert all("data-revision" in browser.get(reply).text for reply in replies)
    wait_for(lambda: all("data-revision" not in browser.get(reply).text for reply in replies))
