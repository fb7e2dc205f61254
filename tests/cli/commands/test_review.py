"""Reviewing by commands."""

import pytest

from owl_desktop.control.review import GetHandEdits, GetReading, OpenJob
from tests.support.agents import MockedAgent
from tests.support.mock_api import Say, Shell
from tests.support.repositories import commit, git

NUMBERS = "".join(f"{number}\n" for number in range(1, 21))


def changed_lines(files):
    return {
        f["change"]["path"]: [x for x in f["patch"].splitlines() if x[0] in "+-"] for f in files
    }


def test_a_comment_reaches_claude_and_the_second_look_has_only_its_answer(bare, app, fresh_home):
    with MockedAgent("claude", fresh_home) as agent:
        bare("account", "add", "work", *agent.arguments)
        repository = bare.add_project("api")
        files = {
            "n.txt": NUMBERS,
            "guide.txt": "Asked for: hoot",
            "other.txt": "Not asked: screech",
        }
        commit(repository, files)
        bare("add", "Spell it", "--project", "api")
        agent.api.play(Shell("sed -i 's|^15$|``` see @other.txt|' n.txt; echo b > b.txt"), Say())
        bare("start", 1, "--wait")

        bare("jobs", "comment", 1, "n.txt:14-15", "Write “fifteen”, as @guide.txt says")
        commit(repository, {"n.txt": f"0\n{NUMBERS}", "moved.txt": "The base moved"})
        asked_before = len(agent.api.requests)
        agent.api.play(Shell("sed -i 's|.*see.*|fifteen|' n.txt"), Say())
        assert "Sent 1 comment." in bare("jobs", "retry", 1, "--now").out
        job = app.wait_for_state(1, "review")
        told = "".join(request.text for request in agent.api.requests[asked_before:])

    assert "n.txt" in told
    assert "lines 14-15" in told
    assert "````\\n14\\n``` see " in told
    assert "Write “fifteen”, as @guide.txt says" in told
    assert "hoot" in told
    assert "screech" not in told
    assert git(repository, "show", f"{job.branch}:moved.txt") == "The base moved"
    assert changed_lines(bare.json("jobs", "diff", 1, "--since-review")) == {
        "n.txt": ["-``` see @other.txt", "+fifteen"]
    }
    printed = bare("jobs", "diff", 1, "--since-review").out
    assert "Comment 1 · n.txt:15-16 · sent · changed since" in printed
    assert "was sent" in bare("jobs", "comments", 1, "--remove", 1, status=1).err


@pytest.fixture
def reviewed(owl):
    owl("start", owl.add("Write", does="printf '1\\n2\\n' > new.txt; echo x > uv.lock"), "--wait")
    return owl


def test_drafts_are_listed_changed_and_named_when_the_job_lands(reviewed):
    owl = reviewed
    owl("jobs", "comment", 1, "./new.txt:2", "Why\x1b[2J?")
    owl("jobs", "comment", 1, "new.txt:1", "Other")
    assert "names no line" in owl("jobs", "comment", 1, "new.txt", "A", status=1).err
    assert "no line 3" in owl("jobs", "comment", 1, "new.txt:2-3", "A", status=1).err
    owl("jobs", "comments", 1, "--edit", 2, "Another")
    assert "Another" in owl("jobs", "comments", 1, "--remove", 2).out
    assert owl("jobs", "comments", 1).out == "Comment 1 · new.txt:2 · draft\n  │ 2\n  Why?\n"

    assert "1 draft comment was not sent" in owl("land", 1).words
    assert "Reopen it" in owl("jobs", "comment", 1, "new.txt:1", "Late", status=1).err
    listed = [len(owl.json("jobs", "list", flag)) for flag in ("--merged", "--kept")]
    assert listed == [1, 0]


def test_files_are_marked_all_or_none(reviewed):
    reviewed("jobs", "mark", 1, "uv.lock", "a.txt", status=1)
    shown = reviewed("jobs", "mark", 1, "new.txt").words
    assert shown == "read new.txt unread uv.lock lock 1 of 2 files read."
    assert not any(each["read"] for each in reviewed.json("jobs", "mark", 1, "--clear"))


def test_retry_now_runs_the_job_with_the_app_closed(closed, process):
    closed.add("Ask", does="printf '## Question\\n\\nWhich port?' > .owl/blocked.md")
    assert "failed. Which port?" in process.run("start", 1, status=1).stderr
    closed("jobs", "edit", 1, "Write\necho new > new.txt")

    process.run("jobs", "retry", 1, "--now", "--note", "8080")

    assert closed.job(1)["state"] == "review"
    assert "all of it is new" in closed("jobs", "diff", 1, "--since-review", status=1).err


def test_an_edit_made_in_the_editor_is_noticed_and_can_be_included(reviewed, app, tmp_path):
    editor = tmp_path / "editor"
    editor.write_text('#!/bin/sh\necho "At line $1" >> "$2"\n')
    editor.chmod(0o755)
    reviewed("config", "set", "editor", f"'{editor}' {{line}} {{file}}")
    assert "has no file" in reviewed("jobs", "open", 1, "absent:2", status=1).err

    reviewed("jobs", "open", 1, "new.txt:2")
    app.send(OpenJob(id=1, path="a.txt", line=7))

    app.wait_until(lambda: app.send(GetReading(id=1)).hand_edits == ("a.txt", "new.txt"))
    reviewed("jobs", "check", 1)
    assert app.send(GetHandEdits(1)) == ()
    diff = changed_lines(reviewed.json("jobs", "diff", 1))
    assert (diff["new.txt"][-1], diff["a.txt"]) == ("+At line 2", ["+At line 7"])
