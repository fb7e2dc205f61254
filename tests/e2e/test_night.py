"""The whole app on a real desktop: real input, real idleness, real notifications."""

import os
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from tests.support.agents import MockedAgent
from tests.support.desktop import Desktop
from tests.support.mock_api import Create, Say, Shell
from tests.support.owl_process import Owl
from tests.support.process_tree import states, wait_for_states
from tests.support.repositories import files_at, git, make_repository, users_things
from tests.support.waiting import wait_until

IDLE_AFTER = 3


@pytest.fixture
def desktop():
    with Desktop() as desktop:
        yield desktop


@pytest.fixture
def owl(tmp_path, desktop):
    with Owl(tmp_path / "owl", desktop.env) as owl:
        owl.start_app("--hidden")
        owl.set(idle_after=f"{IDLE_AFTER}s", min_free_disk="0", require_power="false")
        yield owl


def type_for(desktop, seconds):
    desktop.run("xdotool", "key", "--repeat", int(seconds * 10), "--delay", 100, "Shift_L")


@contextmanager
def at_the_keyboard(desktop):
    leaving = threading.Event()

    def type_on():
        while not leaving.is_set():
            type_for(desktop, 0.5)

    desktop.press()
    typist = threading.Thread(target=type_on)
    typist.start()
    try:
        yield
    finally:
        leaving.set()
        typist.join()


def processes_of_runs(owl):
    wardens = psutil.Process(owl.app.pid).children()
    return [process for warden in wardens for process in warden.children(recursive=True)]


def test_a_job_goes_from_the_queue_to_review_while_the_user_is_away(tmp_path, desktop, owl):
    repository = make_repository(tmp_path / "api")
    (repository / "a.txt").write_text("The user's own edit, not committed\n")
    before = users_things(repository)
    linger = "setsid sleep 600 & touch .owl/began; until [ -e .owl/go ]; do sleep 1; done"
    with MockedAgent("claude", desktop.env["HOME"]) as agent:
        agent.api.play(
            Create("hello.txt", "Hello\n"),
            Shell("git add hello.txt && git commit -m Greet"),
            Shell(linger),
            Say("I added the greeting."),
        )
        owl.run("account", "add", "work", *agent.arguments)
        owl.run("project", "add", repository, "--account", "work", "--check", "test -s hello.txt")

        with at_the_keyboard(desktop):
            job_id = owl.json("add", "Add a greeting", cwd=repository)["id"]
            type_for(desktop, IDLE_AFTER + 1)
            job = owl.json("jobs", "show", job_id)
            assert (job["reason"]["code"], job["runs"]) == ("machine_in_use", [])
            assert agent.api.probes == agent.api.requests == []
            left_at = time.time()

        job = owl.wait_for(job_id, lambda job: job.worktree)
        worktree = Path(job.worktree)
        wait_until((worktree / ".owl/began").exists, lambda: owl.job(job_id), timeout=120)
        assert job.run.started_at.timestamp() >= int(left_at) + IDLE_AFTER - 1
        assert git(worktree, "log", "-1", "--format=%s") == "Greet"

        with at_the_keyboard(desktop):
            owl.wait_for(job_id, lambda job: job.run.frozen)
            wait_until(lambda: states(processes_of_runs(owl)) == {"stopped"}, "the freeze")
            frozen = processes_of_runs(owl)
            (detached,) = [each for each in frozen if each.cmdline() == ["sleep", "600"]]
            assert os.getsid(detached.pid) == detached.pid
            (worktree / ".owl/go").touch()

        owl.wait_for(job_id, "review")
    job = owl.json("jobs", "show", job_id)
    (run,) = job["runs"]
    assert (run["outcome"], run["summary"], job["ttl"]) == ("succeeded", "I added the greeting.", 9)
    assert [check["passed"] for check in run["checks"]] == [True]
    assert files_at(repository, job["branch"]) == {"a.txt", "hello.txt"}
    assert users_things(repository) == before
    wait_for_states(frozen)
    owl.quit()


def test_staying_past_the_grace_spends_the_ttl_until_the_job_is_exhausted(tmp_path, desktop, owl):
    told = tmp_path / "told"
    told.mkdir()
    agent = (
        'echo "Run $OWL_RUN_NUMBER got halfway" > .owl/handoff.md; '
        f'cat > {told}/draft; mv {told}/draft {told}/"$OWL_RUN_NUMBER"; sleep 600'
    )
    owl.set(grace="1s", idle_after="2s")
    owl.run("account", "add", "work", "--driver", "command", "--command", agent)
    owl.run("project", "add", make_repository(tmp_path / "api"), "--account", "work")
    first = owl.json("add", "A long Job", "--project", "api", "--ttl", 2)["id"]
    second = owl.json("add", "A later Job", "--project", "api", "--after", first)["id"]

    for number, state in ((1, "pending"), (2, "exhausted")):
        wait_until((told / str(number)).exists, f"Run {number}")
        with at_the_keyboard(desktop):
            job = owl.wait_for(first, state)
        assert (job.ttl, job.runs[-1].outcome) == (2 - number, "interrupted")
    assert "Run 1 got halfway" in (told / "2").read_text()

    assert "A long Job" in desktop.notification(f"#{first} ran out of attempts").body
    assert "xhausted" in owl.run("status").stdout
    assert {job["id"]: job["state"] for job in owl.json("status")["jobs"]}[first] == "exhausted"
    owl.run("pause")
    owl.run("jobs", "extend", first)
    assert [job["id"] for job in owl.json("queue", "list")] == [first, second]
