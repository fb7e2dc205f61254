"""What format 0003 makes of the Runs that an earlier Owl stored."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from owl_desktop.core.evidence.findings import Code, Finding, Findings
from owl_desktop.core.jobs import Job
from tests.store.formats.keep import FORMATS
from tests.store.sample import opened

CHANGES = json.dumps({"fork": "a", "head": "b"})
FAILED = Findings(commit="b", items=(Finding(code=Code.CHECKS_FAILED),), checks=("make", 'a "b"'))


@pytest.fixture
def migrated(tmp_path):
    def migrated(*endings, changes=CHANGES):
        """Job 1 with Runs that ended so, beside a Job whose later Run must not count."""
        path = shutil.copy(FORMATS / "0002" / "owl.db", tmp_path / "owl.db")
        with closing(sqlite3.connect(path)) as database, database:
            database.row_factory = sqlite3.Row
            ended = dict(database.execute("SELECT * FROM runs WHERE ending NOT NULL").fetchone())
            database.execute("DELETE FROM runs")
            runs = [*((1, each) for each in endings), (2, {"cause": "base_fails"})]
            for number, (job_id, ending) in enumerate(runs, 1):
                row = ended | {"id": 100 - number, "job_id": job_id, "number": number}
                row["ending"] = json.dumps(ending)
                slots = ", ".join("?" * len(row))
                database.execute(f"INSERT INTO runs VALUES ({slots})", [*row.values()])
            database.execute("UPDATE jobs SET changes = ?", [changes])
            database.execute("UPDATE projects SET checks = ?", [json.dumps(FAILED.checks)])
        with opened(path) as store, store.transaction():
            return store.all(Job)[1]

    return migrated


@pytest.mark.parametrize(
    ("causes", "unfinished", "findings"),
    [
        ([], False, None),
        (["check_failed", "passed"], False, None),
        (["timeout", "no_changes"], False, None),
        (["passed", "timeout"], True, None),
        (["check_failed", "asked"], True, None),
        (["timeout", "check_failed"], False, FAILED),
        (["base_fails"], False, FAILED),
    ],
)
def test_a_job_is_judged_by_its_last_run(migrated, causes, unfinished, findings):
    job = migrated(*({"cause": cause} for cause in causes))
    assert (job.unfinished, job.findings) == (unfinished, findings)


def test_an_agent_that_was_interrupted_only_in_the_checks_has_finished(migrated):
    assert not migrated({"cause": "user_returned", "resume_at_checks": True}).unfinished


def test_there_are_no_findings_without_a_commit(migrated):
    assert migrated({"cause": "check_failed"}, changes=None).findings is None


def test_a_job_that_a_red_base_blocked_awaits_a_newer_one(migrated):
    assert migrated({"cause": "base_fails"}).red_base.tried == ("a",)


def test_a_job_that_has_run_since_its_base_was_red_does_not(migrated):
    assert migrated({"cause": "base_fails"}, {"cause": "asked"}).red_base is None
