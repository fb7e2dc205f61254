"""A talk holds its Job for as long as real processes live, on a made-up clock."""

import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
from msgspec.structs import replace

from owl_desktop.control.app import CollectGarbage
from owl_desktop.control.conversations import BeginTalk, EndTalk, FollowTalk
from owl_desktop.control.jobs import AcceptJob, DropJob, StartJob, StopJob
from owl_desktop.control.projects import EditProject, ProjectOptions
from owl_desktop.core.accounts import SignIn
from owl_desktop.core.conversations.records import RunConversation
from owl_desktop.core.errors import OwlError
from owl_desktop.core.runs import Cause
from owl_desktop.runs.orders import ConversationBegan, WorkspaceChanged
from tests.support.night import DAY, HOUR
from tests.support.recorded import record
from tests.support.scripted_work import Attempt


@pytest.fixture
def start():
    with ExitStack() as stack:

        def process():
            started = stack.enter_context(subprocess.Popen(["sleep", "600"]))
            stack.callback(started.kill)
            return started

        yield process


def end(process):
    process.kill()
    process.wait()


@pytest.fixture
def own(night, claude, tmp_path, fresh_home):
    """The file of the conversation of #1, whose Run is open."""
    return begin_with_conversation(night, "claude", fresh_home, tmp_path)


def begin_with_conversation(night, tool, fresh_home, tmp_path):
    night.send(StartJob(night.add("app")))
    conversation, file = record(tool, fresh_home, tmp_path, "Go", "Going")
    reporter, workspace = night.workshop.runs[0].reporter, night.snapshot.world.jobs[1].workspace
    reporter.tell(WorkspaceChanged(replace(workspace, path=str(tmp_path))))
    reporter.tell(ConversationBegan(RunConversation(conversation)))
    night.settle()
    return file


def file_of(view):
    return next(Path(view.conversation.folder).rglob(f"{view.conversation.id}.jsonl"))


def test_no_run_starts_while_the_talk_lives_even_across_a_restart(night, own, start):
    night.send(StopJob(1))
    owl, tool, other = start(), start(), night.add("app")
    night.send(BeginTalk(1, owl.pid))
    night.send(FollowTalk(1, owl.pid, tool.pid))
    end(owl)
    night.crash()
    night.open()
    night.be_away()
    night.advance(3 * HOUR)

    assert night.started == [1, other]
    assert night.job(1).reason.code == "talking"
    assert "#1: You have its conversation open" in night.snapshot.headline.text
    with pytest.raises(OwlError, match="open in a terminal"):
        night.send(StartJob(1))

    end(tool)
    night.advance(HOUR)
    assert night.started == [1, other, 1]


def test_the_worktree_stays_while_the_user_talks(night, own, start):
    night.advance(HOUR)
    owl = start()
    night.send(BeginTalk(1, owl.pid))
    night.workshop.merged.add(1)
    night.workshop.free_disk = 0
    night.advance(2 * HOUR)
    for command in (AcceptJob(1), DropJob(1), BeginTalk(1, start().pid)):
        with pytest.raises(OwlError, match="open in a terminal"):
            night.send(command)
    night.send(EndTalk(1, start().pid))
    assert (night.job(1).state, night.job(1).talking, night.workshop.freed) == ("review", True, [])
    assert night.job(1).worktree

    night.send(EndTalk(1, owl.pid))
    assert night.send(AcceptJob(1)).state == "done"


def test_a_second_talk_carries_the_first_on_and_owl_never_deletes_it(night, own, start):
    night.advance(HOUR)
    owl, before = start(), own.read_bytes()
    first = night.send(BeginTalk(1, owl.pid))
    assert night.send(BeginTalk(1, owl.pid)) == first
    assert file_of(first) != own
    assert own.read_bytes() == before
    night.send(EndTalk(1, owl.pid))
    night.send(AcceptJob(1))

    night.clock.run(29 * DAY)
    night.send(CollectGarbage())
    assert own.exists()
    night.clock.run(2 * DAY)
    assert not night.send(CollectGarbage()).problems
    assert not own.exists()
    assert file_of(first).exists()


def test_a_talk_is_refused_with_its_cause(night, own, start):
    with pytest.raises(OwlError, match=r"it is running.*owl stop 1"):
        night.send(BeginTalk(1, start().pid))
    with pytest.raises(OwlError, match="has no conversation"):
        night.send(BeginTalk(night.add("app"), start().pid))
    night.send(StopJob(1))
    with pytest.raises(OwlError, match="cannot see this process"):
        night.send(BeginTalk(1, 2**30))
    own.unlink()
    with pytest.raises(OwlError, match="no longer has the conversation"):
        night.send(BeginTalk(1, start().pid))


def test_a_job_is_not_moved_to_a_new_base_under_the_user(night, own, start):
    night.workshop.runs[0].end(Cause.BASE_FAILS, "The base is red")
    night.settle()
    owl = start()
    night.send(BeginTalk(1, owl.pid))
    night.workshop.base = "mended"
    night.be_away()
    night.advance(2 * HOUR)
    assert night.workshop.inspections == []
    end(owl)
    night.advance(2 * HOUR)
    assert len(night.workshop.inspections) == 1


def test_a_reviewer_does_not_send_back_a_job_that_is_in_a_talk(night, own, start):
    night.advance(HOUR)
    night.send(BeginTalk(1, start().pid))
    night.workshop.review_for = lambda order: Attempt(60, finds=("serious",))
    night.send(EditProject("app", ProjectOptions(reviewer="work")))
    night.be_away()
    night.advance(HOUR)

    assert (night.job(1).state, len(night.job(1).opinion.findings)) == ("review", 1)


def test_a_talk_warns_that_codex_would_not_use_the_accounts_key(night, tmp_path, fresh_home, start):
    night.add_account("key", "codex", sign_in=SignIn.API_KEY, secret="sk-dummy", daily_usd=5)
    night.add_project("app", "key")
    begin_with_conversation(night, "codex", fresh_home, tmp_path)
    night.advance(HOUR)

    [warning] = night.send(BeginTalk(1, start().pid)).warnings

    assert "your own login" in warning
