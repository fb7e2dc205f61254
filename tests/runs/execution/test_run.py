import os

import pytest

from owl_desktop.core.accounts import Window
from owl_desktop.core.errors import OwlError
from owl_desktop.core.projects import Delivery
from owl_desktop.core.runs import Cause, Phase
from owl_desktop.runs.orders import PhaseBegan, ProcessesStarted, UsageSeen, WorkspaceChanged
from tests.support.repositories import add_remote, commit, files_at, git, users_things, write


def test_a_job_goes_from_launch_to_a_merged_branch(bench, repo):
    bench.configure(setup=("echo built > built.out",), checks=("test -f built.out", "cat b.txt"))
    job = bench.add("Add the file B")

    ending = job.run("echo b > b.txt; git add -A; git commit -qm B; echo c > c.txt; echo Done")

    assert (ending.cause, ending.summary) == (Cause.PASSED, "Done")
    assert job.branch == "owl/1-add-the-file-b"
    assert (job.changed, ending.changes.commits) == ({"b.txt", "c.txt"}, 2)
    assert [(check.passed, check.output) for check in ending.checks] == [(True, ""), (True, "b\n")]
    phases = [event.phase for event in job.events if isinstance(event, PhaseBegan)]
    assert phases == [Phase.SETUP, Phase.AGENT, Phase.CHECKPOINT, Phase.CHECKS]

    job.deliver(Delivery.MERGE)
    job.free()

    assert (repo / "c.txt").read_text() == "c\n"
    assert git(repo, "rev-parse", "main") == git(repo, "rev-parse", job.branch)
    assert not list(bench.paths.worktrees.iterdir())
    assert len(git(repo, "worktree", "list").splitlines()) == 1


def test_nothing_is_created_or_started_before_it_is_recorded(bench, repo):
    bench.configure(setup=('touch "$SIGNALS/set-up"',))
    job, seen = bench.add(), {}

    def look(event):
        made = git(repo, "for-each-ref", "refs/owl", "refs/heads/owl")
        seen.setdefault(type(event), (bool(made), (bench.folder / "set-up").exists()))

    job.on_event = look
    job.run("true")

    assert seen[WorkspaceChanged] == (False, False)
    assert seen[ProcessesStarted] == (True, False)


def test_a_workspace_that_cannot_be_recorded_is_not_created(bench, repo):
    job = bench.add()

    def refuse(event):
        if isinstance(event, WorkspaceChanged):
            raise OwlError("The database is locked.")

    job.on_event = refuse
    ending = job.run("true")

    assert (ending.cause, ending.changes) == (Cause.OWL_ERROR, None)
    assert not git(repo, "for-each-ref", "refs/owl", "refs/heads/owl")


def test_an_unexpected_error_still_saves_the_work(bench):
    job = bench.add()

    def fail(event):
        if isinstance(event, UsageSeen):
            raise ZeroDivisionError("a bug")

    job.on_event = fail
    ending = job.run("""echo x > x; echo '{"owl":"usage","window":"weekly","percent":1}'""")

    assert ending.cause is Cause.OWL_ERROR
    assert job.changed == {"x"}


def test_usage_is_reported_while_the_agent_works(bench):
    job = bench.add()
    job.on_event = lambda event: isinstance(event, UsageSeen) and job.handle.end(Cause.CEILING, "")

    ending = job.run("""echo '{"owl":"usage","window":"weekly","percent":82}'; sleep 600""")

    (usage,) = [event for event in job.events if isinstance(event, UsageSeen)]
    assert [(each.window, each.percent) for each in usage.readings] == [(Window.WEEKLY, 82)]
    assert ending.cause is Cause.CEILING


ENDINGS = {
    Cause.PASSED: "echo x > x",
    Cause.NO_CHANGES: "echo x > x; git add x; git commit -qm X; git rm -q x",
    Cause.AGENT_ERROR: "echo x > x; exit 3",
    Cause.ASKED: "echo x > x; echo 'Which one?' > .owl/blocked.md",
    Cause.CHECK_FAILED: "echo x > bad",
    Cause.CONFLICT: "echo x > a.txt; git commit -qam X; git merge other || true",
    Cause.STALL: "echo x > x; sleep 600",
    Cause.USER_RETURNED: "echo x > x",
    Cause.REMOVED: "git checkout -q --detach other; echo x > x",
}


@pytest.mark.parametrize("cause", ENDINGS)
def test_every_ending_leaves_the_users_things_alone(bench, repo, tmp_path, cause):
    add_remote(repo, tmp_path / "origin.git")
    git(repo, "switch", "-c", "other")
    commit(repo, {"a.txt": "other\n"})
    write(repo, {"a.txt": "stashed\n"})
    git(repo, "stash")
    write(repo, {"a.txt": "staged\n", ".env": "KEY=1", ".git/hooks/post-commit": "#!/bin/sh\n"})
    git(repo, "add", "a.txt")
    bench.configure(checks=("touch left; ! test -f bad",), setup=("touch s",), copy=(".env",))
    before, job = users_things(repo), bench.add()

    if cause in (Cause.USER_RETURNED, Cause.REMOVED):
        ending = job.interrupt(ENDINGS[cause], cause)
    else:
        ending = job.run(ENDINGS[cause], stall_seconds=0.5 if cause is Cause.STALL else 60)

    assert ending.cause is cause
    assert users_things(repo) == before
    job.free(drop_branch=True)
    assert users_things(repo) == before
    assert len(git(repo, "worktree", "list").splitlines()) == 1


def test_the_question_is_stored_and_only_the_handoff_is_written_back(bench, repo):
    job = bench.add()
    asked = job.run("echo Half done > .owl/handoff.md; echo 'Which one?' > .owl/blocked.md")
    job.free()

    answered = job.run("cat > told; cp .owl/handoff.md copy", notes=("The blue one.",))

    assert (asked.detail, asked.question, asked.handoff) == ("Which one?",) * 2 + ("Half done",)
    assert (answered.cause, answered.question) == (Cause.PASSED, "")
    assert files_at(repo, job.branch) == {"a.txt", "told", "copy"}
    assert (job.worktree / "copy").read_text() == "Half done\n"
    for words in ("Do the task.", "Half done", "Which one?", "The blue one.", "Nobody can answer"):
        assert words in job.briefing
        assert words in (job.worktree / "told").read_text()


@pytest.mark.parametrize("make", ['ln -s "$SIGNALS/private"', "mkfifo", "mkdir"])
def test_a_handoff_that_is_no_plain_file_is_not_read(bench, make):
    (bench.folder / "private").write_text("private")
    job = bench.add()

    assert job.run(f"{make} .owl/handoff.md; mkdir .owl/blocked.md").handoff == ""
    assert job.run("echo Fine > .owl/handoff.md").handoff == "Fine"


def test_a_planning_run_hands_its_plan_to_the_next(bench):
    bench.configure(checks=("test -f x",))
    job = bench.add(needs_plan=True)

    assert job.run("true").cause is Cause.AGENT_ERROR
    planned = job.run("echo '1. Write x' > .owl/handoff.md")
    assert (planned.cause, planned.handoff, planned.checks) == (Cause.PLANNED, "1. Write x", ())
    assert "planning only" in job.briefing

    assert job.run("touch x").cause is Cause.PASSED
    assert "1. Write x" in job.briefing
    assert "planning only" not in job.briefing


def test_the_users_variables_reach_neither_the_agent_nor_the_checks(bench, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "planted")
    monkeypatch.setenv("GIT_DIR", os.devnull)
    bench.configure(checks=("env",), env={"MODE": "test"})

    job = bench.finished("env; touch x")

    for printed in (job.log.read_text(), job.endings[0].checks[0].output):
        assert "planted" not in printed
        assert "MODE=test" in printed


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_question_is_read_as_any_shell_may_have_saved_it(bench, encoding):
    write(bench.folder, {"question": "Café?\r\nOr tea?\r\n".encode(encoding)})

    assert bench.add().run('cp "$SIGNALS/question" .owl/blocked.md').question == "Café?\nOr tea?"
