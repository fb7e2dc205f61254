from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from owl_desktop.core.errors import OwlError
from owl_desktop.core.projects import Delivery
from owl_desktop.core.runs import Cause
from tests.support.repositories import commit, files_at, git, users_things, write


def test_all_checks_run_whatever_the_agent_claims(bench):
    bench.configure(checks=("! grep broken a.txt", "echo fine"))
    job = bench.add()

    ending = job.run("echo broken > a.txt; echo All tests pass.")

    assert ending.cause is Cause.CHECK_FAILED
    results = [(check.passed, check.output, check.base_passed) for check in ending.checks]
    assert results == [(False, "broken\n", True), (True, "fine\n", None)]


def test_a_failed_check_is_handed_on_and_runs_again_though_nothing_changed(bench):
    bench.configure(checks=("! grep bro a.txt",))
    job = bench.add()
    job.run("echo broken > a.txt")
    job.interrupt("true")

    assert job.run("true").cause is Cause.CHECK_FAILED
    assert "broken" in job.briefing


def test_checks_that_fail_on_the_base_too_block(bench, repo):
    write(repo, {".env": "copied"})
    check = "cat .env made; ls; false"
    bench.configure(checks=(check,), setup=("echo made > made",), copy=(".env",))

    endings = [bench.add().run("touch mine") for _ in range(2)]

    for ending in endings:
        assert ending.cause is Cause.BASE_FAILS
        assert "mine" in ending.checks[0].output
        assert ending.checks[0].base_output == "copiedmade\na.txt\nmade\n"
    commit(repo, {"b.txt": "b"})
    assert "b.txt" in bench.add().run("touch mine").checks[0].base_output


def test_one_failure_of_the_jobs_own_makes_the_run_worth_retrying(bench):
    bench.configure(checks=("false", "! test -f x"))

    ending = bench.add().run("touch x")

    assert ending.cause is Cause.CHECK_FAILED
    assert [check.base_passed for check in ending.checks] == [False, True]


def test_a_merge_never_includes_what_a_check_left(bench, repo):
    litter = (
        "touch left; echo more >> a.txt; git init -q nested; git add a.txt;"
        "git -c user.name=C -c user.email=c@x commit -qm Litter; git clean -qfx .owl; touch late"
    )
    bench.configure(checks=(litter,))
    job = bench.finished("touch x; echo Notes > .owl/handoff.md")

    job.deliver(Delivery.MERGE)
    job.free()

    assert files_at(repo, "main") == files_at(repo, job.branch) == {"a.txt", "x"}
    assert (repo / "a.txt").read_text() == "one\n"
    assert job.endings[0].handoff == "Notes"


def test_a_run_interrupted_at_the_checks_resumes_there(bench):
    wait = '[ -f "$SIGNALS/checking" ] || { touch left "$SIGNALS/checking"; sleep 600; }'
    bench.configure(checks=(wait,))
    job = bench.add()
    job.start("touch x; echo Done")
    bench.wait_for("checking")
    job.handle.end(Cause.USER_RETURNED, "")
    assert job.wait().resume_at_checks

    ending = job.run("exit 1")

    assert (ending.cause, ending.summary, job.changed) == (Cause.PASSED, "Done", {"x"})
    assert not ending.resume_at_checks


def test_a_long_output_keeps_its_start_and_end(bench):
    bench.configure(checks=("echo first; seq 100000; echo last",))

    output = bench.finished().endings[0].checks[0].output

    assert output.startswith("first\n")
    assert output.endswith("last\n")
    assert len(output) < 20_000


def test_trying_a_project_runs_setup_and_checks_on_the_base_and_leaves_nothing(bench, repo):
    write(repo, {".env": "copied", "a.txt": "uncommitted"})
    bench.configure(setup=("cp .env made",), checks=("false", "cat made a.txt"), copy=(".env",))
    before = users_things(repo)

    results = bench.workshop.try_project(bench.project, 60)

    assert [(r.passed, r.output) for r in results] == [
        (True, ""),
        (False, ""),
        (True, "copiedone\n"),
    ]
    assert users_things(repo) == before
    assert len(git(repo, "worktree", "list").splitlines()) == 1
    assert not list((bench.paths.data / "scratch").iterdir())


def test_trying_a_project_stops_at_the_setup_that_fails(bench):
    bench.configure(setup=("no-such-program", "true"), checks=("true",))

    (result,) = bench.workshop.try_project(bench.project, 60)

    assert not result.passed
    assert "no-such-program" in result.output


def test_closing_cuts_a_trial_short_and_a_sweep_spares_it_until_then(bench):
    bench.configure(
        checks=('pwd > "$S/where"; touch "$S/waiting"; sleep 600',), env={"S": str(bench.folder)}
    )

    with ThreadPoolExecutor() as pool:
        trial = pool.submit(bench.workshop.try_project, bench.project, 600)
        bench.wait_for("waiting")
        bench.workshop.sweep()
        spared = Path((bench.folder / "where").read_text().strip(), "a.txt").exists()
        bench.workshop.close()

    assert spared
    with pytest.raises(OwlError, match="stopped this before it was finished"):
        trial.result()
