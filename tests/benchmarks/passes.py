"""How often the checks run, for each Job and for a rehearsal."""

from owl_desktop.control.jobs import AddJob, AwaitRun, DropJob, StartJob
from owl_desktop.control.landing import AwaitRehearsals, LandJobs, RehearseNow
from owl_desktop.control.projects import EditProject, ProjectOptions
from tests.benchmarks.rig import run
from tests.support.repositories import commit

JOBS = 10
# Each changes code and adds a test that needs it, which is the case that costs the most.
AGENT = "touch code-$OWL_JOB_ID; echo test -f code-$OWL_JOB_ID > tests/$OWL_JOB_ID.sh"


def run_job(send):
    job = send(StartJob(send(AddJob(prompt="Work", project="api")).id))
    return send(AwaitRun(job.id, job.runs[-1].id))


def measure(bench):
    owl, log = bench.owl("--hidden", agent=AGENT), bench.folder / "passes"
    send = owl.client.send
    commit(bench.folder / "owl-repository", {"tests/0.sh": "true\n"})
    run_job(send)
    checkouts = len(list(owl.paths.work.glob("checkouts/*")))
    bench.judge("Checkouts for a Project with no checks", checkouts, "", not checkouts, "none")
    check = f"echo >> {log}; for test in tests/*; do sh $test || exit 1; done"
    send(EditProject("api", ProjectOptions(checks=(check,))))

    def judge(what, most):
        passes = len(log.read_text())
        log.write_text("")
        bench.judge(what, passes, "", passes <= most, f"at most {most}")

    jobs = [run_job(send) for _ in range(JOBS)]
    assert all("tests_prove_change" in [each.code for each in job.evidence] for job in jobs)
    judge(f"Passes for {JOBS} Jobs and their base", 3 * JOBS + 1)
    send(DropJob(1))
    send(AwaitRehearsals(tuple(each.id for each in send(RehearseNow()))))
    judge("Passes to rehearse them", 1)
    assert len(send(LandJobs()).landed) == JOBS
    judge("Passes to land them", 0)


if __name__ == "__main__":
    run("Passes of the checks", measure)
