"""What the benchmarks share: a desktop with Owl and pueue on it, and how a figure is reported."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from owl_desktop.control.accounts import AccountOptions, AddAccount
from owl_desktop.control.app import SetSetting
from owl_desktop.control.jobs import ImportJobs
from owl_desktop.control.projects import AddProject, ProjectOptions
from owl_desktop.core.task_list import Task
from tests.support.desktop import Desktop
from tests.support.owl_process import Owl
from tests.support.repositories import make_repository
from tests.support.waiting import wait_until

OWL = Path(sys.executable).with_name("owl")
_SOURCES = {f"src/module_{number}.py": f"value = {number}\n" * 40 for number in range(50)}


def ms_since(began):
    return 1000 * (time.perf_counter() - began)


def p95(samples):
    return statistics.quantiles(samples, n=20, method="inclusive")[-1]


def tasks(count, first=0):
    numbers = range(first, first + count)
    return tuple(Task(title=f"Task {n}", prompt=f"Do task {n}", key=str(n)) for n in numbers)


class Pueue:
    """A daemon with a home and a socket of its own."""

    def __init__(self, home):
        home.mkdir()
        config = home / "pueue.yml"
        config.write_text(f"shared:\n  pueue_directory: {home}\n  runtime_directory: {home}\n")
        programs = Path(os.environ.get("OWL_TEST_PUEUE") or shutil.which("pueue")).parent
        self.argv = [programs / "pueue"]
        self.env = {"PATH": os.environ["PATH"], "HOME": str(home), "PUEUE_CONFIG_PATH": str(config)}
        self.daemon = subprocess.Popen(programs / "pueued", env=self.env, stdout=subprocess.DEVNULL)
        wait_until(lambda: self.run("status", check=False).returncode == 0, "pueue")

    def run(self, *args, check=True):
        argv = [*self.argv, *map(str, args)]
        return subprocess.run(argv, env=self.env, capture_output=True, text=True, check=check)

    def fill(self, count):
        self.run("pause")
        for task in tasks(count):
            self.run("add", "--", task.prompt)

    def close(self):
        self.daemon.terminate()
        self.daemon.wait()


class Bench(ExitStack):
    def __init__(self, title):
        super().__init__()
        print(f"\n{title}", flush=True)
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="owl-bench-")))
        self.desktop = self.enter_context(Desktop())
        self.misses = 0

    def repository(self, name):
        """Fifty small files in one commit."""
        return make_repository(self.folder / name, _SOURCES)

    def pueue(self):
        pueue = Pueue(self.folder / "pueue")
        self.callback(pueue.close)
        return pueue

    def owl(self, *flags, agent="true", jobs=0, name="owl", **settings):
        """The running app, with the Project "api". It stays at rest unless `settings` say so."""
        owl = self.enter_context(Owl(self.folder / name, self.desktop.env))
        owl.start_app(*flags)
        send = owl.client.send
        usual = {"idle_after": "24h", "min_free_disk": "0", "review_limit": "100000"}
        for key, value in (usual | {"require_power": "false"} | settings).items():
            send(SetSetting(key, value))
        send(AddAccount("work", "command", AccountOptions(command=agent)))
        path = str(self.repository(f"{name}-repository"))
        send(AddProject(ProjectOptions(name="api", path=path, account="work")))
        if jobs:
            send(ImportJobs(tasks=tasks(jobs), project="api"))
        return owl

    def show(self, what, figure, unit):
        print(f"  {what:<52}{figure:>10,.{2 if abs(figure) < 10 else 1}f} {unit}", flush=True)

    def judge(self, what, figure, unit, holds, target):
        self.misses += not holds
        self.show(what, figure, f"{unit:<4}{'holds' if holds else 'MISSES'}: {target}")

    def ratio(self, what, figure, baseline, most):
        self.judge(what, figure / baseline, "×", figure <= most * baseline, f"at most {most}×")


def run(title, measure):
    with Bench(title) as bench:
        measure(bench)
    sys.exit(1 if bench.misses else 0)
