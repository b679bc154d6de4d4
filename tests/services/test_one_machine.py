"""The default installation, on SQLite: a full disk, a restore, and the move to PostgreSQL."""

import resource
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.live import LiveCadau, wait_for
from tests.services.team import Team, signed_in

pytestmark = pytest.mark.services


@pytest.fixture
def team(start_cadau):
    server = start_cadau()
    return Team(server, server.bootstrap().token)


def test_a_full_disk_refuses_writes_and_spoils_nothing(team):
    # A limit on the size of the server's files fails its writes as a full disk would, and needs no mount.
    pid, no_limit = team.server.process.pid, resource.RLIM_INFINITY
    fullest = max(file.stat().st_size for file in (team.server.folder / "data").glob("*.sqlite3*"))
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (fullest + 2**20, no_limit))
    saved = []
    for number in range(200):
        answer = team.api.post("skills", json={"name": f"Big {number}", "body_markdown": "Sort them.\n" * 9000})
        if not answer.is_success:
            break
        saved.append(answer.json()["name"])
    assert (answer.status_code, "disk" in answer.json()["detail"]) == (503, True)
    assert {skill["name"] for skill in team.every("skills?source=manual")} == set(saved) != set()

    resource.prlimit(pid, resource.RLIMIT_FSIZE, (no_limit, no_limit))
    team.write(f"Big {number}")
    team.check_deposited_once([team.deposit("invoices")])
    team.check_ledger()
    assert "is up to date" in team.server.run("doctor")


def test_a_running_server_follows_a_restore(team, tmp_path):
    team.write("Kept")
    team.server.run("backup", tmp_path / "backup.zip")
    team.write("Dropped")
    assert team.call("POST", "recall", message="Dropped")["skills"]
    team.server.run("restore", "--replace", tmp_path / "backup.zip")
    wait_for(lambda: team.server.log.count("Cadau is at") == 2)
    team.server.wait()
    assert [skill["name"] for skill in team.every("skills?source=manual")] == ["Kept"]
    assert not team.call("POST", "recall", message="Dropped")["skills"]


def test_a_backup_made_while_serving_moves_to_postgresql(team, postgresql, tmp_path):
    path = f"skills/{team.finish(team.deposit('invoices'))['skill_id']}"
    assert team.api.put(f"{path}/files/assets/印章.png", files={"file": b"\x89PNG\0\xff"}).is_success
    team.call("POST", f"{path}/rollback", version=1)
    team.call("POST", "conversations/1/messages", content="And the early ones?")
    browser, busy = signed_in(team.server, "admin"), f"skills/{team.write('Busy')}"
    addresses = [path, f"{path}/versions", f"{path}/versions/2", f"audit?skill={path[7:]}", "conversations/1", "me"]
    with ThreadPoolExecutor(1) as pool:
        backup = pool.submit(team.server.run, "backup", tmp_path / "backup.zip")
        for number in range(10**6):
            team.call("PATCH", busy, body_markdown=f"1. Edit {number}.")
            if backup.done() and backup.result():
                break
    before = [team.call("GET", address) for address in addresses]
    exported = team.api.get(f"{path}/export").content

    server = LiveCadau(tmp_path / "moved", DATABASE_URL=postgresql.new_database())
    server.run("restore", tmp_path / "backup.zip")
    try:
        moved = Team(server.start(), team.api.token)
        assert [moved.call("GET", address) for address in addresses] == before
        assert moved.api.get(f"{path}/export").content == exported
        moved.call("POST", f"{path}/rollback", version=2)
        assert moved.api.get(f"{path}/files/assets/印章.png").content == b"\x89PNG\0\xff"
        assert browser.get(f"{server.url}/w/team/skills").status_code == 200
        moved.finish(moved.deposit("parcels"))
        moved.check_ledger()
    finally:
        server.kill()
