"""A home that a release filled, and crashed in, opens whole and its Jobs can be finished."""

import json
import lzma
import re
import sqlite3
import tarfile
import time
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest

from owl_desktop.system.clock import SystemClock
from tests.released.keep_home import ROOT
from tests.support.app import RunningApp
from tests.support.cli import Cli
from tests.support.repositories import git

_RELEASES = sorted(each.parent for each in Path(__file__).parent.glob("*/home.tar.xz"))

# These match a command followed by the keys that lead to a value.
_WORDING = re.compile(
    r"\.(reason\.text|headline|waiting_because|about|words|lost_time\.\d+\.text)$"
)
_OF_THE_MACHINE = re.compile(r"^status\.(idle|on_power)$")
# What a recovery writes is new, not stored. Release 0.1.0 gave a crashed Run 0 s of work.
_OF_THE_RECOVERY = re.compile(r"\.(detail|worked_seconds|history\.\d+\.text|changes\.commit)$")


class ReleasedHome:
    """Unpacks a release's home into `folder`. `printed` is what the release printed for it."""

    def __init__(self, release, folder):
        self.repository = folder / "api"
        self._notes = folder / "notes"
        self._notes.mkdir()
        with tarfile.open(release / "home.tar.xz") as tar:
            tar.extractall(folder, filter="data")
        _relocate(folder)
        text = lzma.decompress((release / "printed.json.xz").read_bytes()).decode()
        self.printed = json.loads(text.replace(f"{ROOT}/", f"{folder}/"))
        self.killed_at = self.printed.pop("killed_at")
        self.printed_by = self.printed.pop("printed_by")
        self.ids = {job["title"]: job["id"] for job in self.printed["jobs list"]}
        self.owl = Cli(folder)

    def job(self, title):
        return self.owl.job(self.ids[title])

    def run(self, title):
        return self.owl.json("start", self.ids[title], "--wait")

    def agent_runs(self):
        """The Job id and Run number of each Agent that has started since the home was unpacked."""
        notes = self._notes / "agent-runs"
        lines = notes.read_text().splitlines() if notes.exists() else []
        return [tuple(map(int, line.split())) for line in lines]

    def differences(self, where, released, present, is_recovered=False):
        if isinstance(released, list) and isinstance(present, list):
            if where == "config list":  # a new setting comes after the released ones
                present = present[: len(released)]
            if len(released) != len(present):
                yield f"{where} was {released}, and is {present}"
                return
            released, present = dict(enumerate(released)), dict(enumerate(present))
        if isinstance(released, dict) and isinstance(present, dict):
            is_recovered |= self._is_from_the_recovery(released)
            for key, each in released.items():
                found = present.get(key, "missing")
                yield from self.differences(f"{where}.{key}", each, found, is_recovered)
        elif released != present and not self._may_differ(where, released, present, is_recovered):
            yield f"{where} was {released!r}, and is {present!r}"

    def _is_from_the_recovery(self, record):
        is_a_sum = "worked_seconds" in record and "account" in record
        return is_a_sum or str(record.get("title")).startswith("crashed")

    def _may_differ(self, where, released, present, is_recovered):
        if _OF_THE_MACHINE.search(where):
            return True
        if _WORDING.search(where) or (is_recovered and _OF_THE_RECOVERY.search(where)):
            return type(released) is type(present) and bool(present)
        if not (isinstance(released, str) and re.match(r"\d{4}-\d\d-\d\dT", released)):
            return False
        before, now = (datetime.fromisoformat(each).timestamp() for each in (released, present))
        was_counted_from_now = int(self.killed_at) <= before <= self.printed_by
        return (was_counted_from_now or where == "report.since") and abs(now - before) < 300


def _relocate(folder):
    old, new = f"{ROOT}/", f"{folder}/"
    links = [*folder.glob("api/.git/worktrees/*/gitdir"), *folder.glob("home/worktrees/**/.git")]
    for file in (folder / "api/.git/config", *links):
        file.write_text(file.read_text().replace(old, new))
    with closing(sqlite3.connect(folder / "home/owl.db")) as database, database:
        columns = database.execute(
            "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c"
            " WHERE t.type = 'table'"
        )
        for table, column in columns.fetchall():
            database.execute(
                f'UPDATE "{table}" SET "{column}" = replace("{column}", ?1, ?2)'
                f""" WHERE typeof("{column}") = 'text' AND instr("{column}", ?1)""",
                (old, new),
            )


@pytest.fixture(params=_RELEASES, ids=lambda release: release.name)
def home(request, tmp_path, monkeypatch):
    """Owl's clock goes on from the crash, so that nothing expires or falls due as years pass."""
    monkeypatch.setenv("OWL_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    home = ReleasedHome(request.param, tmp_path)
    behind = time.time() - home.killed_at
    monkeypatch.setattr(SystemClock, "now", lambda _: time.time() - behind)
    with monkeypatch.context() as zone:
        zone.setenv("TZ", "UTC")
        yield home
    time.tzset()


@pytest.fixture
def running(home, qapp):
    with RunningApp(home.owl.paths.data):
        yield home


def test_it_prints_the_json_that_the_release_printed(home):
    differences = []
    for command, released in home.printed.items():
        differences += home.differences(command, released, home.owl.json(*command.split()))
    assert not differences, "\n".join(differences)


def test_restoring_a_dropped_parent_unblocks_the_children_that_waited_for_it(home):
    orphans = ("orphan", "orphan that had run", "dropped orphan")
    home.owl("jobs", "restore", home.ids["dropped orphan"])
    assert [home.job(title)["state"] for title in orphans] == ["blocked"] * 3

    home.owl("jobs", "restore", home.ids["dropped parent"])

    assert home.job("dropped parent")["state"] == "review"
    assert [home.job(title)["state"] for title in orphans] == ["pending"] * 3
    asked = home.job("child that asked")
    assert (asked["state"], asked["detail"]) == ("blocked", "Which database?")


@pytest.mark.parametrize("title", ["stopped in its checks", "crashed in its checks"])
def test_a_job_with_only_its_checks_left_keeps_its_summary_and_needs_no_agent(running, title):
    job = running.run(title)

    assert running.agent_runs() == []
    run = job["runs"][-1]
    assert (job["state"], run["number"], run["cause"]) == ("review", 2, "passed")
    assert run["summary"] == f"Summary of #{job['id']}, Run 1."
    assert [check["passed"] for check in run["checks"]] == [True, True]
    changed = [each["change"]["path"] for each in running.owl.json("jobs", "diff", job["id"])]
    assert changed == [f"job-{job['id']}.txt"]


def test_every_job_can_be_finished_and_its_runs_are_numbered_on(running):
    owl, expected_agents = running.owl, []
    next_step = {
        "cancelled": lambda job_id: ("jobs", "restore", job_id),
        "exhausted": lambda job_id: ("jobs", "extend", job_id),
        "blocked": lambda job_id: ("jobs", "retry", job_id),
        "pending": lambda job_id: ("start", job_id, "--wait"),
        "review": lambda job_id: ("jobs", "accept", job_id, "--merge"),
    }
    for title, job_id in running.ids.items():
        job = owl.job(job_id)
        earlier_runs = job["runs"]
        for state, step in next_step.items():
            if job["state"] == state:
                job = owl.json(*step(job_id))
        assert job["state"] == "done", job
        assert job["runs"][: len(earlier_runs)] == earlier_runs
        assert [run["number"] for run in job["runs"]] == list(range(1, len(job["runs"]) + 1))
        if len(job["runs"]) > len(earlier_runs) and not title.endswith("in its checks"):
            expected_agents.append((job_id, len(earlier_runs) + 1))

    assert running.agent_runs() == expected_agents
    merged = set(git(running.repository, "ls-tree", "--name-only", "trunk").split())
    elsewhere = ("in review", "in review, overlapping", "in review, unchanged", "kept", "pushed")
    work = {f"job-{job_id}.txt" for title, job_id in running.ids.items() if title not in elsewhere}
    assert merged == {".gitignore", "shared.txt", "uncommitted.txt", *work}
    assert not list(owl.paths.worktrees.rglob(".git"))
    assert owl.json("add", "One more", "-p", "api")["id"] == max(running.ids.values()) + 1
