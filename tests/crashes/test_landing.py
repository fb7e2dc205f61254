"""SIGKILL in the middle of `owl land`."""

import pytest

from owl_desktop.control.landing import LandJobs
from owl_desktop.core.projects import MergeStyle
from tests.crashes.test_kills import Killer, once, reviewed_job, seconds_for, seeds
from tests.support.repositories import commit, git, write
from tests.support.waiting import wait_until


@pytest.fixture
def owl(site, offspring):
    offspring.begin()
    site.start_app("--headless")
    return site


def assert_jobs_agree_with_git(owl, before, ids):
    has_moved = git(owl.repository, "rev-parse", "main") != before
    assert {owl.job(job_id).state for job_id in ids} == {"done" if has_moved else "review"}
    assert git(owl.repository, "status", "--porcelain") == ""
    if not has_moved:
        assert len(owl.client.send(LandJobs(ids=ids)).landed) == len(ids)
    assert git(owl.repository, "rev-parse", "main@{1}") == before
    for job_id in ids:
        owl.assert_files_are_on("main", job_id)
    owl.assert_database_is_whole()


@seeds(quick=False)
def test_at_any_moment_the_base_is_before_or_after(owl, offspring, seed):
    killer = Killer(offspring, seed)
    ids = tuple(reviewed_job(owl) for _ in range(4))
    style = killer.chance.choice(list(MergeStyle))
    seconds = seconds_for(lambda: owl.client.send(LandJobs(ids=ids[:2], style=style)))
    before = git(owl.repository, "rev-parse", "main")

    with owl.stream_of(once(LandJobs(ids=ids[2:], style=style))):
        killer.kill(owl.app, seconds)

    assert_jobs_agree_with_git(owl, before, ids[2:])


def test_while_git_moves_the_base_it_goes_on_and_owl_finds_out(owl):
    ids = (reviewed_job(owl), reviewed_job(owl))
    before, gate = commit(owl.repository, {"moved": ""}), owl.notes / "gate"
    wait = f"touch {gate}; until [ -e {gate}-open ]; do sleep 0.05; done"
    git(owl.repository, "config", "filter.slow.smudge", f"[ ! -d .git ] || {{ {wait}; }}; cat")
    write(owl.repository, {".git/info/attributes": "job* filter=slow\n"})

    with owl.stream_of(once(LandJobs(ids=ids, style=MergeStyle.SQUASH))):
        wait_until(gate.exists, "git to write the first file")
        owl.kill()
    gate.with_name("gate-open").touch()
    wait_until(lambda: git(owl.repository, "rev-parse", "main") != before, "git to finish")

    assert {job.cause for job in owl.jobs().values()} == {"merged"}
    assert_jobs_agree_with_git(owl, before, ids)
