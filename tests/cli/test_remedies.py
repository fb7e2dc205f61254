"""Remedies are printed whole, and work when pasted."""

import shlex
import shutil

import click
import pytest

from tests.support.repositories import git

NAME = "Ann's $api"
WIDTHS = pytest.mark.parametrize("columns", [None, 30, 80, 200])


def commands_in(text):
    """What a shell would read, from the last `owl` of each line to its end."""
    lines = (f" {line}".rpartition(" owl ") for line in click.unstyle(text).splitlines())
    return [["owl", *shlex.split(rest)] for _, found, rest in lines if found]


@WIDTHS
def test_every_view_prints_the_remedy_for_a_missing_project(closed, columns):
    folder = closed.add_project("the web's code", "--name", NAME)
    job_id = closed.add("Wait", project=NAME)
    shutil.rmtree(folder)
    closed("project", "remove", "api")
    mend = ["owl", "project", "set", NAME, "--path", "PATH"]
    views = [
        *(["status"], ["queue", "list"], ["jobs", "list"], ["jobs", "show", job_id], ["report"]),
        *(["doctor"], ["project", "list"], ["project", "show", NAME]),
    ]

    for view in views:
        assert mend in commands_in(closed(*view, status=None, columns=columns).out), view


@WIDTHS
def test_an_account_prints_its_remedy(closed, columns):
    closed("account", "add", NAME, "--driver", "claude", "--program", "/no/such/program")
    mend = ["owl", "account", "set", NAME, "--program", "PATH"]

    for view in (["account", "show", NAME], ["account", "list"], ["status"], ["doctor"]):
        assert mend in commands_in(closed(*view, status=None, columns=columns).out), view


@WIDTHS
def test_the_remedy_of_a_refusal_mends_it_when_pasted(owl, columns):
    parent = owl.add("Parent")
    owl("jobs", "drop", parent)
    add = ("add", "Child", "--project", "api", "--after", parent)

    [(_, *remedy)] = commands_in(owl(*add, status=1, columns=columns).err)
    owl(*remedy)

    assert owl.json(*add)["after"] == parent


def test_a_pipe_gets_one_line_for_a_job_with_its_own_remedy(owl):
    ids = [owl.add("Later", "--manual") for _ in range(2)]

    _, *lines = owl("jobs", "list").out.splitlines()

    assert [commands_in(line) for line in lines] == [[["owl", "start", str(n)]] for n in ids]


def test_a_renamed_base_asks_for_the_base_and_not_the_path(closed):
    git(closed.folder / "api", "branch", "--move", "main", "trunk")

    remedy = closed.json("project", "show", "api")["remedy"]

    assert (remedy["field"], remedy["command"][-2:]) == ("base", ["--base", "BRANCH"])


@pytest.mark.parametrize(("delivery", "flags"), [("keep", []), ("pr", ["--pr"])])
def test_the_next_step_is_the_delivery_that_the_project_prefers(owl, delivery, flags):
    owl("project", "set", "api", "--delivery", delivery)
    job_id = owl.add("Work")

    advice = commands_in(owl("start", job_id, "--wait").out)

    assert ["owl", "jobs", "accept", str(job_id), *flags] in advice
