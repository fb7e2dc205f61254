"""What a Run costs in processes, and that it leaves nothing of itself in Owl."""

import gc
import threading

import psutil
import pytest

from owl_desktop.core.runs import Phase
from owl_desktop.core.work import Standing
from owl_desktop.git import process
from owl_desktop.runs.execution.run import LocalRun
from owl_desktop.runs.local import LocalWorkshop
from owl_desktop.runs.orders import PhaseBegan
from tests.support.repositories import commit, git


@pytest.fixture
def calls(monkeypatch):
    """Every git call of Owl's, as it is made."""
    made, start = [], process.started
    monkeypatch.setattr(process, "started", lambda *call: made.append(call) or start(*call))
    return made


@pytest.mark.parametrize(("script", "in_all"), [("true", 9), ("touch x", 15)])
def test_a_first_run_makes_few_git_calls(bench, calls, script, in_all):
    job, before_the_agent = bench.add(), []
    job.on_event = lambda event: event == PhaseBegan(Phase.AGENT) and before_the_agent.extend(calls)

    job.run(script)

    assert (len(before_the_agent), len(calls)) == (4, in_all)


@pytest.mark.ref_files
def test_a_safety_pass_makes_no_git_call_while_no_ref_has_moved(bench, calls):
    works = [bench.finished().work]
    bench.workshop.standings(works)
    bench.finished()
    calls.clear()

    assert bench.workshop.standings(works)
    assert bench.workshop.project_problem(bench.project) is None
    assert calls == []


@pytest.mark.ref_files
def test_a_moved_base_costs_the_same_few_calls_for_any_number_of_jobs_and_only_once(bench, calls):
    jobs = [bench.finished(f"echo {n} >> CHANGES; touch file-{n}") for n in range(4)]
    works = [job.work for job in jobs]
    commit(bench.repository, {"CHANGES": "mine\n"})
    calls.clear()

    assert set(bench.workshop.standings(works).values()) == {Standing(base_moved=True)}
    assert len(calls) == 3

    git(bench.repository, "config", "pull.rebase", "true")
    calls.clear()
    assert len(LocalWorkshop(bench.paths).standings(works)) == len(jobs)
    assert calls == []


@pytest.mark.ref_files
def test_a_job_whose_base_is_gone_costs_no_git_call_until_the_base_is_back(bench, calls):
    works = [bench.finished().work]
    git(bench.repository, "branch", "--move", "trunk")
    bench.workshop.standings(works)
    calls.clear()

    assert bench.workshop.standings(works) == {}
    assert calls == []

    git(bench.repository, "branch", "--move", "main")
    assert list(bench.workshop.standings(works).values()) == [Standing()]


@pytest.mark.ref_files
def test_a_job_whose_commits_are_gone_says_so_and_is_judged_only_once(bench, calls):
    job = bench.finished()
    job.free(drop_branch=True)
    for ref in git(bench.repository, "for-each-ref", "--format=%(refname)", "refs/owl").split():
        git(bench.repository, "update-ref", "-d", ref)
    git(bench.repository, "reflog", "expire", "--expire=now", "--all")
    git(bench.repository, "gc", "--quiet", "--prune=now")
    assert job.standing == Standing(branch_missing=True)
    calls.clear()

    assert job.standing == Standing(branch_missing=True)
    assert calls == []


def test_a_trial_merge_writes_nothing_to_the_repository(bench):
    job = bench.finished("echo theirs > a.txt")
    commit(bench.repository, {"a.txt": "mine\n"})
    before = git(bench.repository, "count-objects")

    assert job.standing == Standing(base_moved=True)
    assert git(bench.repository, "count-objects") == before


def test_a_run_leaves_no_thread_process_open_file_or_object(bench):
    def held_after_a_run():
        job = bench.add()
        job.interrupt("touch x")
        job.handle = None
        gc.collect()
        runs = sum(type(each) is LocalRun for each in gc.get_objects())
        process = psutil.Process()
        return threading.active_count(), len(process.children()), process.num_fds(), runs

    first = held_after_a_run()

    assert all(now <= then for now, then in zip(held_after_a_run(), first, strict=True))
