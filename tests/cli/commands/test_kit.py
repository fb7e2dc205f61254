"""Attachments, and the names of skills and MCP servers, through the command."""

import os
from pathlib import Path

import pytest

from owl_desktop.core.limits import MAX_ATTACHED_BYTES, MAX_ATTACHMENTS
from tests.support.cli import ASKS
from tests.support.repositories import write
from tests.support.teaching import add_servers, png, skill


def names(job):
    return [each["name"] for each in job["attachments"]]


def test_each_run_gets_a_fresh_copy_of_what_was_attached_and_the_diff_gets_none(owl, tmp_path):
    # It reads the last attachment that its prompt names, and then spoils it.
    agent = "f=$(grep '^- `/' | tail -1 | cut -d'`' -f2); cat \"$f\" >> seen.txt; echo x > \"$f\""
    owl("account", "set", "local", "--command", agent)
    write(tmp_path, {"log, é.txt": "first\n", "later/log, é.txt": "second\n"})
    job = owl.add("Read it", "--attach", "log, é.txt")
    (tmp_path / "log, é.txt").unlink()

    for more in (None, (), ("--attach", "later/log, é.txt")):
        if more is not None:
            owl("jobs", "retry", job, *more)
        owl("start", job, "--wait")

    shown = owl.job(job)
    assert (Path(shown["worktree"]) / "seen.txt").read_text() == "first\nfirst\nsecond\n"
    assert [each["change"]["path"] for each in owl.json("jobs", "diff", job)] == ["seen.txt"]
    assert [len(run["given"]) for run in shown["runs"]] == [1, 1, 2]
    assert "was given Attachments log_ é.txt, log_ é-2.txt" in owl("jobs", "show", job).words


def test_a_copy_that_is_gone_is_named_and_stops_nothing(owl, tmp_path):
    (tmp_path / "shot.png").write_bytes(png())
    job = owl.add("Ask", "--attach", "shot.png", does=ASKS)
    Path(owl.job(job)["attachments"][0]["path"]).unlink()
    owl("start", job, "--wait", status=None)

    assert owl.job(job)["runs"][0]["cause"] == "asked"
    assert "Left out shot.png: its copy is gone" in owl("jobs", "show", job).words


@pytest.mark.parametrize(
    ("files", "why"),
    [
        (["missing"], "No such file"),
        (["api"], "not a file"),
        (["pipe"], "not a file"),
        (["empty"], "it is empty"),
        (["0", "full"], "20 MiB"),
        (range(MAX_ATTACHMENTS + 1), "a Job may have 20"),
    ],
)
def test_a_file_that_cannot_be_attached_adds_nothing(closed, tmp_path, files, why):
    write(tmp_path, {"empty": "", "full": "", **{str(n): "x" for n in range(MAX_ATTACHMENTS + 1)}})
    os.truncate(tmp_path / "full", MAX_ATTACHED_BYTES)
    os.mkfifo(tmp_path / "pipe")
    refusal = closed("add", "Look", "-p", "api", *(f"--attach={each}" for each in files), status=1)

    assert why in " ".join(refusal.err.split())
    assert closed.queue() == []
    assert not closed.paths.attachments.exists()


def test_an_image_is_known_by_its_bytes_and_a_detached_copy_is_deleted(closed, tmp_path):
    (tmp_path / "shot").write_bytes(png())
    (tmp_path / "notes.png").write_text("No image")
    job = closed.add("Look", "--attach", "shot")
    both = closed.json("jobs", "edit", job, "--attach", "notes.png")["attachments"]
    assert [(each["name"], each["image"]) for each in both] == [
        ("shot", True),
        ("notes.png", False),
    ]

    assert "Did you mean “shot”?" in closed("jobs", "edit", job, "--detach", "shto", status=1).err
    assert names(closed.json("jobs", "edit", job, "--detach", "shot")) == ["notes.png"]
    for each in both:
        os.utime(Path(each["path"]).parent, (0, 0))
    closed("gc")
    assert [Path(each["path"]).exists() for each in both] == [False, True]


@pytest.fixture
def taught(bare, fresh_home):
    bare("account", "add", "work", "--driver", "claude", "--program", "/nowhere/claude")
    write(bare.add_project("api"), skill("claude", "fix-issue"))
    add_servers("claude", fresh_home, "docs", "db")
    return bare


def test_a_name_that_would_call_nothing_is_reported_when_the_job_is_added(taught):
    def warning(*arguments):
        return " ".join(taught("add", *arguments, "--project", "api").err.split())

    assert "Did you mean “/fix-issue”?" in warning("/fix-isue 123")
    assert taught.json("jobs", "edit", 1, "/fix-issue 123")["warning"] == ""
    assert "no skill or command named “/x”" in taught.json("jobs", "edit", 1, "/x")["warning"]
    assert "/fix" not in warning("/fix-issue 123") + warning("/fix/issues returns 500")
    assert "with a key cannot call" in warning("/fix-issue 123", "--key", "k")
    assert "/fix-issue Skill The repository About" in taught("project", "skills", "api").words
    taught("project", "set", "api", "--no-skills")
    assert "has skills turned off" in warning("/fix-issue 123")


def test_a_project_can_choose_only_a_server_that_the_user_has(taught):
    assert "Did you mean “docs”?" in taught("project", "set", "api", "--mcp", "doc", status=1).err
    second = ("project", "add", "api", "--name", "second", "--mcp")
    assert "Choose from: db, docs" in " ".join(taught(*second, "x", status=1).err.split())
    assert taught.json(*second, "db")["mcp"] == ["db"]
    kit = taught.json("project", "skills", "second")
    assert [each["name"] for each in kit if not each["left_out"]] == ["fix-issue", "db"]
