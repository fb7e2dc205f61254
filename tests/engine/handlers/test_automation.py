import pytest

from owl_desktop.control.app import StartShift
from owl_desktop.control.automation import AddRoutine, AddRule, ListRoutines, RemoveRule
from owl_desktop.control.jobs import (
    AcceptJob,
    DropJob,
    EditJob,
    ImportJobs,
    JobOptions,
    ListJobs,
    RestoreJob,
    RetryJob,
    StartJob,
)
from owl_desktop.core.errors import OwlError
from owl_desktop.core.jobs import JobState
from owl_desktop.core.runs import Cause
from owl_desktop.core.task_list import Task
from owl_desktop.store.store import Store
from tests.support.night import DAY, HOUR, MINUTE, Night
from tests.support.scripted_work import Attempt


def add_rule(night, when="review", prompt="Review #{id}"):
    return night.send(AddRule(project="api", when=JobState(when), prompt=prompt))


def add_routine(night, cron="0 2 * * *", project="api"):
    return night.send(AddRoutine(name="nightly", project=project, cron=cron, prompt="Tidy up"))


def titles(night):
    return [job.title for job in night.send(ListJobs())]


def test_jobs_by_hand_rule_and_routine_start_in_the_order_of_their_requests(night, two_accounts):
    night.add_project("docs", "work")
    add_rule(night)
    add_routine(night, "10 23 * * *", "web")
    night.add("api", prompt="First")
    night.add("docs", prompt="Second")
    night.be_away()
    night.advance(45 * MINUTE)
    night.add("web", prompt="Last")
    night.advance(4 * HOUR)
    assert titles(night) == ["First", "Second", "Tidy up", "Review #1", "Last"]
    assert night.started == [1, 2, 3, 4, 5]


def test_an_account_takes_one_job_at_a_time_whatever_added_it(night):
    night.add_project("docs", "work")
    night.set(max_parallel=5)
    add_routine(night, "1 23 * * *", "docs")
    night.add("api")
    night.be_away()
    night.advance(2 * MINUTE)
    assert (night.started, night.job(2).reason.code) == ([1], "account_cap")


def test_a_manual_job_is_untouched_by_a_night_a_shift_and_a_restart(night):
    job_id = night.add("api", manual=True)
    before = night.job(job_id)
    night.be_away()
    night.send(StartShift())
    night.advance(DAY)
    night.crash()
    night.open()
    night.advance(DAY)
    assert (night.job(job_id), before.position, before.reason.code) == (before, None, "manual")


def test_a_manual_job_runs_when_started_and_an_interruption_returns_it_to_the_backlog(night):
    job_id = night.add("api", manual=True)
    assert night.send(StartJob(job_id)).state == "active"
    night.restart()
    night.be_away()
    night.advance(DAY)
    assert (night.started, night.job(job_id).reason.code) == ([job_id], "manual")


def test_what_the_rule_of_a_manual_job_adds_goes_through_the_queue(night):
    add_rule(night)
    night.send(StartJob(night.add("api", manual=True)))
    night.advance(DAY)
    assert (night.queue(), night.job(2).reason.code) == ([2], "machine_in_use")


def test_a_job_keeps_its_place_across_the_backlog(night):
    first, second = night.add("api"), night.add("api")
    night.send(EditJob(id=first, options=JobOptions(manual=True)))
    assert night.queue() == [second]
    night.send(EditJob(id=first, options=JobOptions(manual=False)))
    assert night.queue() == [first, second]


def test_a_rule_fills_its_prompt_and_builds_on_the_other_jobs_branch(night):
    add_rule(night, "blocked", "#{id} {title} on {branch}: {reason}")
    night.add("api", Attempt(cause=Cause.ASKED, detail="Why {id}?"), prompt="Port it")
    night.be_away()
    night.advance(DAY)
    order = night.workshop.runs[1].order
    assert order.prompt == "#1 Port it on owl/1-scripted: Why {id}?"
    assert order.parent.workspace.branch == "owl/1-scripted"


def test_a_rule_fires_once_a_job_and_never_for_a_job_that_a_rule_made(night):
    add_rule(night)
    night.add("api", prompt="Work")
    night.be_away()
    night.advance(DAY)
    night.send(RetryJob(1))
    night.advance(DAY)
    assert titles(night) == ["Work", "Review #1"]


def test_a_removed_rule_fires_no_more(night):
    night.send(RemoveRule(add_rule(night).id))
    night.add("api", prompt="Work")
    night.be_away()
    night.advance(DAY)
    assert titles(night) == ["Work"]


def test_without_routines_only_the_safety_pass_wakes_the_scheduler(night):
    night.set(safety_pass="24h")
    assert (night.settle(), night.snapshot.plan.wake_at) == (DAY, None)
    add_routine(night)
    assert night.settle() == 3 * HOUR


def test_a_routine_shows_its_words_and_next_three_times(night):
    routine = add_routine(night, "30 2 * * mon")
    assert routine.words == "At 02:30 on Monday"
    assert [f"{each:%d %H:%M}" for each in routine.next] == ["11 02:30", "18 02:30", "25 02:30"]


def test_a_routine_adds_nothing_while_its_last_job_is_unfinished_and_touches_no_other(night):
    own = night.job(night.add("api", prompt="Tidy up"))
    add_routine(night)
    night.advance(3 * DAY)
    assert night.queue() == [1, 2]
    night.send(DropJob(2))
    night.advance(DAY)
    assert (night.queue(), night.job(1)) == ([1, 3], own)


def test_a_week_switched_off_gives_one_catch_up(night):
    add_routine(night)
    night.quit()
    night.clock.sleep(7 * DAY)
    night.open()
    night.send(DropJob(1))
    night.advance(HOUR)
    assert titles(night) == ["Tidy up"]


@pytest.mark.parametrize("write", ["add", "set_prompt", "add_event", "save"])
def test_a_crash_while_a_routine_fires_gives_neither_two_jobs_nor_none(night, monkeypatch, write):
    real = getattr(Store, write)

    def fatal(*args):
        real(*args)
        raise KeyboardInterrupt

    add_routine(night)
    with monkeypatch.context() as patch:
        patch.setattr(Store, write, fatal)
        with pytest.raises(KeyboardInterrupt):
            night.advance(4 * HOUR)
    night.crash()
    night.open()
    assert (titles(night), night.send(ListRoutines())[0].last_job) == (["Tidy up"], 1)


@pytest.mark.parametrize("evening", ["2027-03-27 23:00", "2027-10-30 23:00"])
def test_a_time_that_summer_time_skips_or_repeats_fires_once(tmp_path, evening):
    with Night(tmp_path / "owl", start=evening) as night:
        night.add_account("work")
        night.add_project("api", "work")
        add_routine(night, "30 2 * * *")
        for _ in range(24):
            night.advance(20 * MINUTE)
            for job_id in night.queue():
                night.send(DropJob(job_id))
        assert titles(night) == ["Tidy up"]


def test_a_rule_made_job_is_blocked_while_the_other_job_is_dropped(night):
    add_rule(night)
    night.send(StartJob(night.add("api")))
    night.advance(HOUR)
    night.send(DropJob(1))
    assert night.job(2).state == "blocked"
    night.send(RestoreJob(1))
    night.send(AcceptJob(1))
    assert (len(titles(night)), night.job(2).state) == (2, "pending")


def test_a_key_gives_the_job_that_exists_in_that_project(night, two_accounts):
    first = night.add("api", key="deps")
    assert night.add("api", prompt="Something else", key="deps") == first
    assert night.add("web", key="deps") != first
    with pytest.raises(OwlError, match="has the key"):
        night.send(EditJob(id=night.add("api"), options=JobOptions(key="deps")))


def test_an_import_knows_the_keys_of_its_own_project_whatever_they_spell(night, two_accounts):
    known = {key: night.add("api", key=key) for key in ("7", 'say "hi" \\ now', "déjà 🦉", "null")}
    night.add("web", key="theirs")
    tasks = tuple(Task(title=key, prompt=key, key=key) for key in (*known, "theirs", "07"))
    imported = night.send(ImportJobs(tasks=tasks, project="api")).jobs
    assert {each.key: each.id for each in imported if not each.new} == known
    assert [each.key for each in imported if each.new] == ["theirs", "07"]
