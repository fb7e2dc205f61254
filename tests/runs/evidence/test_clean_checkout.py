import os
import time

import pytest

from owl_desktop.core.limits import KEEP_UNUSED_SECONDS
from owl_desktop.core.runs import Cause
from tests.runs.evidence.reading import doubts, found
from tests.support.repositories import commit, git, users_things, write

COUNT = 'echo >> "$SIGNALS/passes"'


def passes(bench):
    return len((bench.folder / "passes").read_text())


def test_a_check_cannot_pass_on_a_file_that_the_commit_lacks(bench, repo):
    commit(repo, {".gitignore": "*.log\n", "t.sh": "true\n"})
    bench.configure(checks=("sh t.sh",))

    assert bench.add().run("touch a.log; echo 'cat a.log' > t.sh").cause is Cause.CHECK_FAILED


@pytest.mark.parametrize(
    "rewrite",
    [
        "echo one > a.txt",
        "git update-index --assume-unchanged a.txt; echo one > a.txt",
        "echo one > a.txt; git -c user.name=C -c user.email=c@x commit -qam Mend",
        "touch excuse",
        "echo one > a.txt; rm .git; git init -q",
    ],
)
def test_each_check_starts_from_the_commit(bench, repo, rewrite):
    bench.configure(checks=(rewrite, "[ -f excuse ] || ! grep BAD a.txt"))
    before = users_things(repo)

    ending = bench.add().run("echo BAD >> a.txt")

    assert [check.passed for check in ending.checks] == [True, False]
    assert users_things(repo) == before


def test_a_check_sees_what_setup_made_and_what_an_earlier_check_built(bench, repo):
    commit(repo, {".gitignore": "dist\n"})
    bench.configure(setup=("touch made",), checks=("touch dist", "cat made dist"))

    assert doubts(bench.add().run("touch x")) == set()


def test_a_second_try_does_not_see_what_the_first_left(bench, repo):
    commit(repo, {".gitignore": "tried\n"})
    bench.configure(checks=("[ ! -f x ] || ! mkdir tried",))

    assert bench.add().run("touch x").cause is Cause.CHECK_FAILED


def test_installs_are_kept_until_a_manifest_or_setup_differs(bench, repo):
    commit(repo, {".gitignore": "node_modules\nbuilt\n", "package.json": "{}"})
    setup = "mkdir -p node_modules; echo >> node_modules/installs; echo >> built"
    bench.configure(setup=(setup,), checks=("cat node_modules/installs built | wc -l",))

    def lines(script):
        return int(bench.finished(script).endings[0].checks[0].output)

    assert [lines("touch a"), lines("touch b"), lines("echo >> package.json")] == [2, 3, 2]
    bench.configure(setup=(f"{setup};",))
    assert lines("echo >> package.json") == 2


def test_setup_that_the_job_broke_goes_back_to_its_agent(bench):
    bench.configure(setup=("! ls bad",), checks=("true",))
    job = bench.add()

    assert job.run("touch bad").cause is Cause.CHECK_FAILED
    assert job.run("rm bad; touch good").cause is Cause.PASSED
    assert "! ls bad" in job.briefing


def test_setup_that_fails_on_the_base_too_costs_no_second_agent(bench):
    bench.configure(setup=('! ls "$SIGNALS/outage"',), checks=("true",))

    ending = bench.add().run('touch x "$SIGNALS/outage"')

    assert (ending.cause, ending.resume_at_checks) == (Cause.SETUP_FAILED, True)


def test_a_pass_is_remembered_by_all_that_it_depends_on(bench, repo):
    write(repo, {".env": "1"})
    bench.configure(checks=(COUNT,), copy=(".env",))
    changes = [
        lambda: None,
        lambda: write(repo, {".env": "2"}),
        lambda: bench.configure(env={"A": "1"}),
        lambda: bench.configure(setup=("true",)),
        lambda: bench.configure(checks=(COUNT, "true")),
    ]
    for number, change in enumerate(changes, 1):
        change()
        bench.finished("touch x", title="One")
        bench.finished("touch x", title="Another commit of the same tree")
        assert passes(bench) == number


def test_a_failure_on_the_base_is_not_remembered(bench):
    bench.configure(checks=('! ls "$SIGNALS/outage" && ! grep BAD a.txt',))
    (bench.folder / "outage").touch()
    assert bench.add().run("touch x").cause is Cause.BASE_FAILS
    (bench.folder / "outage").unlink()

    assert bench.add().run("echo BAD >> a.txt").cause is Cause.CHECK_FAILED


def test_a_check_that_timed_out_is_not_run_again(bench):
    bench.configure(checks=(f"[ ! -f x ] || {{ {COUNT}; sleep 600; }}",))

    ending = bench.add().run("touch x", check_timeout_seconds=1)

    assert (ending.cause, passes(bench)) == (Cause.CHECK_FAILED, 1)


def test_jobs_at_once_have_a_checkout_each_and_check_their_base_once(bench, repo):
    commit(repo, {"tests/a": ""})
    meet = 'touch "$SIGNALS/$(cat id)"; until [ -f "$SIGNALS/1" -a -f "$SIGNALS/2" ]; do :; done'
    bench.configure(checks=(f"if [ -f id ]; then {meet}; cat id; else {COUNT}; fi",))
    jobs = [bench.add(), bench.add()]
    for job in jobs:
        job.start(f"echo {job.job.id} > id")

    assert [job.wait().checks[0].output for job in jobs] == ["1\n", "2\n"]
    assert passes(bench) == 1


def test_a_project_with_no_checks_gets_no_checkout(bench):
    assert found(bench.finished().endings[0]) == {"no_checks": []}
    assert not (bench.paths.work / "checkouts").exists()


def test_the_checkout_is_not_listed_by_git_and_goes_when_long_unused(bench, repo):
    bench.configure(checks=("git describe --always && git status",))
    bench.finished().free()
    (folder,) = (bench.paths.work / "checkouts").iterdir()

    bench.workshop.sweep()
    assert folder.exists()
    assert len(git(repo, "worktree", "list").splitlines()) == 1
    os.utime(folder, (0, time.time() - KEEP_UNUSED_SECONDS - 1))
    bench.workshop.sweep()
    assert not list(folder.parent.iterdir())


def test_a_damaged_checkout_is_made_again(bench):
    bench.configure(checks=("cat x",))
    bench.finished("echo 1 > x")
    next(bench.paths.work.glob("checkouts/*/*.owl/index")).write_text("damaged")

    assert bench.finished("echo 2 > x").endings[0].checks[0].output == "2\n"
