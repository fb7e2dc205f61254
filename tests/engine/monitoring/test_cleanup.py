import pytest
from msgspec.structs import replace

from owl_desktop.control.app import CollectGarbage, GetReport
from owl_desktop.control.jobs import AcceptJob, AddJob, DropJob, RestoreJob
from owl_desktop.control.projects import EditProject, ProjectOptions
from owl_desktop.core.errors import OwlError
from owl_desktop.core.runs import Cause
from owl_desktop.core.work import StepResult
from tests.support.night import DAY, HOUR
from tests.support.scripted_work import Attempt


def finished_run(night, cause=Cause.PASSED, **options):
    job_id = night.add("api", Attempt(cause=cause), **options)
    night.be_away()
    night.advance(HOUR)
    return job_id


def test_a_job_that_the_user_merged_by_hand_is_done_and_its_worktree_freed(night):
    job_id = finished_run(night)
    night.workshop.merged.add(job_id)
    night.advance(HOUR)
    assert (night.snapshot.world.jobs, night.workshop.freed) == ({}, [job_id])
    assert night.job(job_id).state == "done"


def test_a_job_with_no_changes_is_never_accepted_by_itself(night):
    job_id = finished_run(night, Cause.NO_CHANGES)
    night.workshop.merged.add(job_id)
    night.advance(DAY)
    night.send(CollectGarbage())
    job = night.job(job_id)
    assert (job.state, "no changes" in job.labels) == ("review", True)


def test_dropped_work_can_be_restored_for_thirty_days(night):
    night.set(safety_pass="24h")
    kept, expiring = finished_run(night), finished_run(night)
    night.send(DropJob(kept))
    night.send(DropJob(expiring))
    night.advance(29 * DAY)
    night.send(CollectGarbage())
    assert night.send(RestoreJob(kept)).state == "review"
    night.advance(3 * DAY)
    assert night.workshop.forgotten == [expiring]
    with pytest.raises(OwlError, match="over 30 days ago"):
        night.send(RestoreJob(expiring))


def test_only_the_logs_of_long_finished_jobs_go(night):
    night.set(keep_logs="1d")
    ids = finished_run(night), finished_run(night)
    for job_id in ids:
        night.paths.run_folder(job_id, 1).mkdir(parents=True)
    night.send(AcceptJob(ids[0]))
    assert night.send(CollectGarbage()).logs == 0
    night.advance(2 * DAY)
    assert [night.paths.job_logs(job_id).exists() for job_id in ids] == [False, True]


def test_a_rehearsals_output_goes_after_keep_logs_and_its_result_stays(night):
    night.set(keep_logs="2d")
    night.send(EditProject("api", ProjectOptions(checks=("make",))))
    ids = finished_run(night), finished_run(night)
    (rehearsal,) = night.store.recent_inspections(10)
    folder = night.paths.inspection_folder(None, rehearsal.id)
    folder.mkdir(parents=True)

    night.advance(DAY)
    assert folder.exists()
    assert not night.store.recent_inspections(10)[0].ending.is_abridged

    night.advance(3 * DAY)
    (old,) = night.store.recent_inspections(10)
    assert not folder.exists()
    assert (old.ending.cause, old.ending.is_abridged) == (Cause.PASSED, True)
    assert "passes_together" in [each.code for each in night.job(ids[1]).evidence]


def test_a_short_disk_takes_only_as_many_worktrees_as_it_needs_oldest_first(night):
    ids = [finished_run(night) for _ in range(3)]
    night.workshop.free_disk, night.workshop.worktree_bytes = 10**9, 6 * 10**8
    night.advance(3 * HOUR)
    assert [bool(night.job(each).worktree) for each in ids] == [False, False, True]
    assert night.job(ids[0]).state == "review"


def test_a_finished_jobs_output_leaves_the_database_and_goes_with_its_logs(night):
    night.set(keep_logs="2d")
    job_id, output = finished_run(night), "FAILED test_x\n" * 400_000
    with night.store.transaction():
        (run,) = night.store.runs_of(job_id)
        checks = (StepResult(command="make", passed=False, output=output),)
        night.store.save(replace(run, ending=replace(run.ending, checks=checks)))
    night.send(AcceptJob(job_id))

    night.send(CollectGarbage())
    assert night.paths.database.stat().st_size < len(output) / 10
    assert night.job(job_id).runs[0].checks == checks

    night.advance(3 * DAY)
    (check,) = night.job(job_id).runs[0].checks
    assert (check.command, check.passed) == ("make", False)
    assert "removed this output" in check.output


def test_a_worktree_that_cannot_go_now_does_not_undo_the_decision(night, monkeypatch):
    def locked(work, drop_branch):
        raise OwlError("It is in use.")

    job_id = finished_run(night)
    with monkeypatch.context() as patch:
        patch.setattr(night.workshop, "free", locked)
        assert night.send(AcceptJob(job_id)).state == "done"
        assert night.send(CollectGarbage()).problems == (f"#{job_id}: It is in use.",)
    assert night.send(CollectGarbage()).worktrees == 1


def test_the_report_sorts_the_nights_jobs_and_counts_its_runs(night):
    finished_run(night)
    night.advance(DAY)
    ready, blocked = finished_run(night), finished_run(night, Cause.ASKED)
    exhausted = finished_run(night, Cause.CEILING, ttl=1)
    night.come_back()
    night.add("api")
    report = night.send(GetReport())
    groups = (report.review, report.blocked, report.exhausted)
    assert [[job.id for job in jobs] for jobs in groups] == [[ready], [blocked], [exhausted]]
    assert report.headline == "1 to review, 1 blocked, 1 exhausted"
    assert report.runs == {"succeeded": 1, "failed": 1, "interrupted": 1}
    assert (report.waiting, report.accounts[0].worked_seconds) == (1, 1.5 * HOUR)
    assert "idle for 10 min" in report.waiting_because


def test_a_request_sent_again_after_a_crash_and_a_sleep_adds_no_second_job(night):
    command = AddJob(prompt="Tidy up", project="api")
    first = night.send(command, "request")
    night.crash()
    night.clock.sleep(8 * HOUR)
    night.open()
    assert night.send(command, "request").id == first.id
