"""Each stated limit: what is just within it is taken, and what is beyond changes nothing."""

import sqlite3
from contextlib import closing

import pytest

from owl_desktop.control.jobs import AddJob, DropJob, ExtendJob, ImportJobs
from owl_desktop.core.errors import OwlError
from owl_desktop.core.limits import MIB
from owl_desktop.core.task_list import Task


def test_a_prompt_may_have_1_mib_however_it_is_escaped_on_the_way(site):
    site.start_app("--headless")
    prompt = "Go" + "\x01" * (MIB - 2)  # six bytes each in JSON
    assert site.client.send(AddJob(prompt=prompt, project="api")).prompt == prompt
    with pytest.raises(OwlError, match="limit is 1 MiB"):
        site.client.send(AddJob(prompt="é" * (MIB // 2 + 1), project="api"))
    assert len(site.jobs()) == 1


def test_an_import_may_have_10_mib(site, tmp_path):
    site.start_app("--headless")
    items = "".join(f"- [ ] {number:02} ".ljust(MIB // 2 - 1, "x") + "\n" for number in range(20))
    (file := tmp_path / "tasks.md").write_text(items + "\n")
    assert "10 MiB" in site.run("import", file, "--project", "api", status=1).stderr
    assert site.jobs() == {}
    file.write_text(items)
    site.run("import", file, "--project", "api")
    assert len(site.jobs()) == 20


def test_a_job_may_have_a_ttl_of_1000(site):
    job_id = site.add(ttl=1000)
    for too_much in (lambda: site.add(ttl=1001), lambda: site.client.send(ExtendJob(job_id, 1))):
        with pytest.raises(OwlError, match="1,000"):
            too_much()
    assert [job.ttl for job in site.jobs().values()] == [1000]


@pytest.mark.slow
def test_there_may_be_100_000_unfinished_jobs(site):
    def tasks(numbers):
        listed = tuple(Task(title=f"Job {n}", prompt=f"Job {n}", key=str(n)) for n in numbers)
        return ImportJobs(tasks=listed, project="api")

    site.start_app("--headless")
    site.client.send(tasks(range(99_999)))
    with pytest.raises(OwlError, match="at most 100,000"):
        site.client.send(tasks([-1, -2]))
    last = site.add()
    with pytest.raises(OwlError, match="at most 100,000"):
        site.add()
    site.client.send(DropJob(last))
    site.add()
    with closing(sqlite3.connect(site.paths.database)) as database:
        assert database.execute("SELECT count(*) FROM jobs").fetchone() == (100_001,)
