from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone, translation

from audit.models import Event
from audit.record import current_request_id
from cadau.errors import Conflict, Forbidden
from cadau.jobs import runner
from cadau.jobs.actions import enqueue, retry_job
from cadau.jobs.models import Job
from cadau.jobs.tasks.retention import forget_old_jobs_and_sessions
from cadau.workspaces.models.workspace import Membership
from skills.models.skill import Skill


@pytest.fixture(autouse=True)
def _no_runs_left():
    yield
    runner.running.clear()


def queue(person, task="write_skill", **arguments):
    return enqueue(f"tests.jobs.tasks.{task}", actor=person.actor, **arguments)


def ran(job):
    runner.run_job(job.pk)
    return now(job)


def now(job):
    return Job.objects.get(pk=job.pk)


def end_leases():
    Job.objects.update(due_at=timezone.now() - timedelta(seconds=1))


def claim_elsewhere():
    """As another process would, which knows nothing of this one's runs."""
    runner.running.clear()
    return runner.claim()


def test_a_job_runs_once_however_often_it_is_called(editor):
    job = queue(editor)
    assert [ran(job).status, ran(job).attempt] == ["done", 1]
    assert Skill.objects.get().pk == now(job).skill_id


def test_a_task_that_stores_nothing_still_ends_its_job(editor):
    assert ran(queue(editor, "nothing")).status == "done"


def test_a_job_goes_with_the_transaction_that_queued_it(editor):
    with transaction.atomic():
        queue(editor)
        transaction.set_rollback(True)
    assert runner.claim() is None


@pytest.mark.parametrize(("then", "note"), [("crash", "Something went wrong"), ("refuse", "That cannot be done.")])
def test_a_failed_job_leaves_none_of_its_writes(editor, then, note):
    job = ran(queue(editor, then=then))
    assert (job.status, job.skill_id) == ("failed", None)
    assert job.notes[0].startswith(note)
    assert not Skill.objects.exists()
    assert not Event.objects.filter(action="skill.created").exists()


def test_a_full_disk_postpones_a_job_without_failing_it(editor):
    job = ran(queue(editor, then="fill the disk"))
    assert (job.status, Skill.objects.count()) == ("running", 0)
    Job.objects.update(arguments={})
    end_leases()
    assert (ran(job).status, Skill.objects.count()) == ("done", 1)


def test_nobody_takes_a_job_while_its_lease_is_renewed(editor):
    queue(editor)
    runner.claim()
    end_leases()
    runner.renew_leases()
    assert claim_elsewhere() is None


def test_a_process_does_not_take_over_from_itself(editor):
    queue(editor)
    runner.claim()
    end_leases()
    assert runner.claim() is None


def test_a_worker_that_was_taken_for_dead_writes_nothing(editor):
    job = queue(editor)
    slow = runner.claim()
    end_leases()
    successor = claim_elsewhere()
    slow.execute()
    assert (now(job).status, Skill.objects.count()) == ("running", 0)
    successor.execute()
    assert (now(job).status, Skill.objects.count()) == ("done", 1)


def test_a_job_that_kills_every_worker_is_given_up(editor):
    job = queue(editor)
    for _death in range(runner.MAX_ATTEMPTS):
        assert claim_elsewhere()
        end_leases()
    claim_elsewhere().execute()
    assert (now(job).status, now(job).notes) == ("failed", ["The job was interrupted 5 times."])


def test_shutdowns_neither_delay_a_job_nor_use_up_its_attempts(editor):
    job = queue(editor)
    for _shutdown in range(runner.MAX_ATTEMPTS + 1):
        claim_elsewhere().hand_back()
    assert ran(job).status == "done"


def test_a_crowd_of_one_task_leaves_room_for_another(editor):
    crowd = [queue(editor, "nothing") for _ in range(20)]
    other = queue(editor)
    assert [run.job for run in iter(runner.claim, None)] == [*crowd[: runner.MAX_RUNS_OF_A_TASK], other]


def test_a_job_has_the_rights_that_its_author_has_when_it_runs(editor):
    job = queue(editor)
    Membership.objects.update(role="viewer")
    assert ran(job).notes == ["This needs the Editor role in this workspace."]


def test_a_disabled_accounts_job_fails(editor):
    job = queue(editor)
    editor.user.is_active = False
    editor.user.save()
    assert (ran(job).status, Skill.objects.count()) == ("failed", 0)


def test_a_job_keeps_its_requests_language_and_id(editor):
    previous = current_request_id.set("the-request")
    with translation.override("zh-hans"):
        telling, writing = queue(editor, "tell_language"), queue(editor)
    current_request_id.reset(previous)
    assert ran(telling).result == {"language": "zh-hans"}
    ran(writing)
    assert Event.objects.get(action="skill.created").request_id == "the-request"


def test_only_a_failed_job_is_retried_by_its_author_or_an_admin(editor, viewer):
    job = ran(queue(editor, then="refuse"))
    Job.objects.update(arguments={})
    with pytest.raises(Forbidden):
        retry_job(actor=viewer.actor, job=job)
    retry_job(actor=editor.actor, job=job)
    assert ran(job).status == "done"
    with pytest.raises(Conflict):
        retry_job(actor=editor.actor, job=job)


@pytest.mark.parametrize(("days", "left"), [(30, 2), (0, 3)])
def test_old_finished_jobs_are_forgotten(editor, settings, days, left):
    settings.CADAU_KEEP_JOBS_DAYS = days
    old, recent, waiting = ran(queue(editor, "nothing")), ran(queue(editor, "nothing")), queue(editor)
    long_ago = timezone.now() - timedelta(days=31)
    Job.objects.update(created_at=long_ago)
    Job.objects.filter(pk=old.pk).update(finished_at=long_ago)
    forget_old_jobs_and_sessions()
    assert Job.objects.count() == left
    assert {recent, waiting} <= set(Job.objects.all())
