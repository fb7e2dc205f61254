"""A Run resumes at the stage that the last one had reached."""

from owl_desktop.core.runs import Cause
from owl_desktop.runs.orders import StageFinished
from tests.support.repositories import commit

# The first time that it runs on the base, for the proof, it hangs.
CHECK = """
test -f x && { echo run >> "$SIGNALS/checked"; exit 0; }
! mkdir "$SIGNALS/on-base" || sleep 600
"""


def interrupted_on_the_base(bench, cause=Cause.USER_RETURNED):
    commit(bench.repository, {"tests/a": ""})
    bench.configure(checks=(CHECK,))
    job = bench.add()
    job.start("echo mine > x; echo Done")
    bench.wait_for("on-base")
    job.handle.end(cause, "")
    job.wait()
    return job


def times_checked(bench):
    return (bench.folder / "checked").read_text().count("run")


def test_each_stage_stores_its_result(bench):
    bench.configure(setup=("true",), checks=("true",))

    events = bench.finished().events

    stages = [event.result.stage for event in events if isinstance(event, StageFinished)]
    assert stages == ["prepare", "setup", "agent", "checkpoint", "examination"]


def test_neither_the_agent_nor_the_checks_run_again_once_they_have_finished(bench):
    ending = interrupted_on_the_base(bench).run("exit 1")

    assert (ending.cause, ending.summary, times_checked(bench)) == (Cause.PASSED, "Done", 1)
    assert (ending.checks[0].passed, ending.stages) == (True, ())


def test_the_checks_run_again_if_the_commit_is_another(bench, repo):
    job = interrupted_on_the_base(bench)
    commit(repo, {"b.txt": "b"})

    assert (job.run("exit 1").summary, times_checked(bench)) == ("Done", 2)


def test_the_checks_run_again_if_the_project_has_changed(bench):
    job = interrupted_on_the_base(bench)
    bench.configure(env={"LEVEL": "2"})

    assert (job.run("exit 1").summary, times_checked(bench)) == ("Done", 2)


def test_the_agent_runs_again_after_a_timeout(bench):
    assert interrupted_on_the_base(bench, Cause.TIMEOUT).run("echo Again").summary == "Again"


def test_the_agent_runs_again_if_the_base_now_conflicts(bench, repo):
    job = interrupted_on_the_base(bench)
    commit(repo, {"x": "theirs"})

    ending = job.interrupt("true")

    assert "Resolve a conflict" in job.briefing
    assert (ending.summary, ending.stages, ending.resume_at_checks) == ("", (), False)


def test_results_outlast_a_run_that_ends_before_it_reaches_them(bench):
    job = interrupted_on_the_base(bench)
    bench.configure(setup=("false",))
    assert job.run("exit 1").cause is Cause.SETUP_FAILED
    bench.configure(setup=())

    assert (job.run("exit 1").summary, times_checked(bench)) == ("Done", 1)
