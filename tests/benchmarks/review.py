"""What the Jobs in review cost when their base moves."""

import os
import shutil

from owl_desktop.control.app import GetStatus, StartShift
from owl_desktop.control.jobs import ImportJobs
from tests.benchmarks.rest import cpu_ms
from tests.benchmarks.rig import run, tasks
from tests.support.repositories import commit, git, write

FEW, MANY = 20, 200
AGENT = "echo done > result-$OWL_JOB_ID.txt; echo $OWL_JOB_ID >> CHANGELOG.md"


def measure(bench):
    owl, repository = bench.owl("--hidden", agent=AGENT), bench.folder / "owl-repository"
    send, log = owl.client.send, bench.folder / "calls"
    counting = f'#!/bin/sh\necho >> {log}\nexec {shutil.which("git")} "$@"\n'
    write(bench.folder, {"bin/git": counting})
    plain_env = owl.env

    def finish(first, count):
        jobs = send(ImportJobs(tasks=tasks(count, first), project="api")).jobs
        send(StartShift(until_empty=True))
        owl.wait_for(jobs[-1].id, "review", timeout=900)
        owl.run("pause")

    def calls_of_status():
        log.write_text("")
        owl.run("status")
        return len(log.read_text())

    finish(0, FEW)
    owl.quit()
    commit(repository, {"CHANGELOG.md": "Mine\n"})
    owl.env = plain_env | {"PATH": f"{bench.folder / 'bin'}{os.pathsep}{plain_env['PATH']}"}
    first, second = calls_of_status(), calls_of_status()
    bench.judge(f"Git calls of status, {FEW} in review", first, "", 0 < first <= 60, "at most 60")
    bench.judge("Git calls of the next status", second, "", second <= 3, "at most 3")

    owl.env = plain_env
    pid = owl.start_app("--hidden").pid
    owl.run("resume")
    finish(FEW, MANY - FEW)

    def ms_to_notice():
        before = cpu_ms(pid)
        send(GetStatus())
        return cpu_ms(pid) - before

    ms_to_notice()
    bench.show(f"CPU of status with {MANY} in review, nothing moved", ms_to_notice(), "ms")
    commit(repository, {"CHANGELOG.md": "Mine again\n"})
    objects, ms = git(repository, "count-objects"), ms_to_notice()
    bench.judge("The same after a commit on the base", ms, "ms", ms <= 1000, "at most 1,000 ms")
    written = int(git(repository, "count-objects").split()[0]) - int(objects.split()[0])
    bench.judge("Objects written to the repository", written, "", not written, "none")
    git(repository, "config", "pull.rebase", "true")
    bench.show("The same after a write to git's config", ms_to_notice(), "ms")


if __name__ == "__main__":
    run("Jobs in review on a base that moves", measure)
