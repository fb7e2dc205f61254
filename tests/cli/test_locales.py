"""Names and texts that are not ASCII, under locales that are not UTF-8."""

import os
import pty
import sqlite3
import subprocess
from contextlib import closing

import pytest

from tests.support.owl_process import OWL, Owl
from tests.support.repositories import git, make_repository, write

TITLE = "Größe ändern – 夜"
AGENT = 'head -1 > "ä 夜.txt"; test -f .env'


@pytest.fixture(scope="module")
def locales(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locales")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", folder / "de_DE"], check=True)
    return {
        "utf-8": {"LC_ALL": "C.UTF-8"},
        "latin-1": {"LC_ALL": "de_DE", "LOCPATH": str(folder)},
        "ascii": {"LC_ALL": "C", "PYTHONUTF8": "0"},
    }


@pytest.fixture
def under(locales, tmp_path):
    """Each locale's Owl, all with one home."""
    owls = {name: Owl(tmp_path / "höhle", os.environ | env) for name, env in locales.items()}
    owls["utf-8"].set(min_free_disk=0)
    owls["latin-1"].run("account", "add", "local", "--driver", "command", "--command", AGENT)
    return owls


def repository_at(path):
    make_repository(path)
    write(path, {".env": "KEY=1"})
    return path


@pytest.mark.parametrize(
    ("name", "added", "run"),
    [
        ("größe 夜".encode(), "utf-8", "latin-1"),
        ("größe 夜".encode(), "latin-1", "ascii"),
        ("größe".encode("latin-1"), "latin-1", "utf-8"),
    ],
)
def test_a_job_goes_from_added_to_merged_across_locales(under, tmp_path, name, added, run):
    repository = repository_at(tmp_path / os.fsdecode(name))
    project = under[added].json("project", "add", repository, "--copy", ".env", "--check", "ls ä*")
    assert project["name"].startswith("größe")
    under[added].run("add", TITLE, cwd=repository)

    under[run].run("start", 1)

    assert "ä 夜.txt" in under[run].run("jobs", "diff", 1).stdout
    assert under[run].json("jobs", "accept", 1, "--merge")["title"] == TITLE
    assert git(repository, "show", "main:ä 夜.txt") == TITLE


def test_the_app_under_latin_1_runs_what_a_utf_8_terminal_added(under, tmp_path):
    owl = under["utf-8"]
    owl.run("project", "add", repository_at(tmp_path / "größe"), "--copy", ".env")
    owl.run("add", TITLE, "--project", "größe")

    with under["latin-1"] as app:
        app.start_app("--hidden")
        assert owl.json("start", 1, "--wait")["state"] == "review"


def test_a_latin_1_terminal_is_read_and_written_in_latin_1(under, tmp_path):
    owl = under["latin-1"]
    owl.run("project", "add", repository_at(tmp_path / "api"))
    reader, terminal = pty.openpty()

    subprocess.run(
        [*OWL, "add", "Größe".encode("latin-1"), "-p", "api"],
        env=owl.env,
        stdout=terminal,
        check=True,
    )

    with os.fdopen(reader, "rb", buffering=0) as screen, os.fdopen(terminal, "wb"):
        assert "Größe".encode("latin-1") in screen.read(4096)
    assert under["utf-8"].json("jobs", "show", 1)["title"] == "Größe"


def test_a_problem_is_told_though_it_names_a_path_that_is_not_utf_8(under, tmp_path):
    owl, repository = under["utf-8"], repository_at(tmp_path / os.fsdecode(b"caf\xe9"))
    assert (
        "/café has no branch"
        in owl.run("project", "add", repository, "--base", "x", status=1).stderr
    )
    owl.run("project", "add", repository)

    git(repository, "branch", "--move", "trunk")

    assert "/café has no branch" in owl.json("project", "show", "café")["problem"]


def test_a_path_that_was_stored_as_latin_1_read_it_is_still_found(under, tmp_path):
    owl, repository = under["utf-8"], repository_at(tmp_path / "größe")
    owl.run("project", "add", repository, "--name", "api", "--copy", ".env")
    with closing(sqlite3.connect(owl.paths.database)) as database, database:
        database.execute("UPDATE projects SET path = ?", [bytes(repository).decode("latin-1")])
    owl.run("add", TITLE, "--project", "api")

    assert under["latin-1"].json("start", 1)["state"] == "review"
