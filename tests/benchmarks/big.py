"""What a Run costs in a repository with very many files."""

import resource
import subprocess
from statistics import median

from owl_desktop.control.jobs import AddJob, AwaitRun, StartJob
from tests.benchmarks.drain import AGENT, WORK
from tests.benchmarks.rest import cpu_ms
from tests.benchmarks.rig import run
from tests.benchmarks.start import in_new_worktree
from tests.support.repositories import commit

FILES, ROUNDS = 50_000, 7


def children_ms():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1000 * (usage.ru_utime + usage.ru_stime)


def measure(bench):
    owl, repository = bench.owl("--hidden", agent=AGENT), bench.folder / "owl-repository"
    commit(repository, {f"lib/{n % 500}/{n}.py": f"value = {n}\n" * 40 for n in range(FILES)})
    send = owl.client.send

    def by_owl():
        before = cpu_ms(owl.app.pid)
        job = send(StartJob(send(AddJob(prompt="Work", project="api")).id))
        assert send(AwaitRun(job.id, job.runs[-1].id)).state == "review"
        return cpu_ms(owl.app.pid) - before

    def by_git(number):
        before, command = children_ms(), in_new_worktree(bench.folder, f"git-{number}", WORK)
        subprocess.run(command, shell=True, cwd=repository, check=True)
        return children_ms() - before

    rounds = [(by_owl(), by_git(number)) for number in range(ROUNDS)]
    own, bare = map(median, zip(*rounds, strict=True))
    bench.show("Owl, CPU for a Run with no checks", own, "ms")
    bench.show("Bare git, CPU for a worktree and a commit", bare, "ms")
    bench.ratio("Owl against bare git", own, bare, 1.25)


if __name__ == "__main__":
    run(f"A repository of {FILES:,} files, median of {ROUNDS}", measure)
