"""What becomes of the changes that came along with a Job, up to its merge."""

from pathlib import Path

import pytest

from owl_desktop.core.judging import AgentResult, LeftBehind, judge_agent
from owl_desktop.core.runs import Cause
from owl_desktop.core.work import Changes, FileChange
from tests.support.repositories import commit, git, write


@pytest.fixture
def repo(owl):
    return owl.folder / "api"


def finish(owl, job_id):
    owl("start", job_id, "--wait", status=None)
    return owl.job(job_id)


def test_the_users_own_changes_are_not_taken_for_finished_work(owl, repo):
    owl("project", "set", "api", "--check", "true")
    write(repo, {"a.txt": "half done\n"})
    owl.add("Go on", "--with-changes", does="true")
    git(repo, "restore", "a.txt")
    commit(repo, {"later.txt": "x"})

    job = finish(owl, 1)

    assert (job["state"], job["verdict"]) == ("review", "caution")
    assert "added nothing to the changes that you handed over" in owl("jobs", "show", 1).words

    write(Path(job["worktree"]), {"a.txt": "all done\n"})
    assert "added nothing" not in owl("jobs", "check", 1).words


def test_an_agent_that_was_denied_and_added_nothing_is_blocked():
    edit = FileChange(path="a.txt", status="modified")
    changes = Changes(fork="a", head="b", files=(edit,), only_handed_over=True)
    result = AgentResult(denials=("Bash(make)",))

    ending = judge_agent(result, LeftBehind(changes=changes), planning=False, base="main")

    assert ending.cause is Cause.DENIED
