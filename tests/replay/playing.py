"""Plays each Case as a Job, through the `owl` command alone."""

import subprocess
from contextlib import contextmanager
from functools import partial

from tests.support.owl_process import Owl

_AGENT = 'git read-tree -u --reset "$(sed -n "s/^Replay: //p")" && git commit -qm Replay'


@contextmanager
def player(clone, folder):
    """Gives a function that fills in a Case's verdict and evidence."""
    # Owl gets a repository of its own, so no Job of an earlier replay is in its way.
    repository = folder / "repository"
    clone.git("clone", "-q", "--shared", "--branch=replay/top", ".", repository)
    git = partial(clone.git, "-C", repository)
    git("remote", "remove", "origin")
    # Without the safe path, a module in the current folder could stand in for one of Owl's.
    with Owl(folder / "owl", {**clone.env, "PYTHONSAFEPATH": "1"}) as owl:
        owl.start_app("--headless")
        owl.set(require_power="false")
        owl.run("account", "add", "replay", "--driver=command", f"--command={_AGENT}")
        owl.run("project", "add", repository, "--name=replay", *_options(clone.project))
        yield partial(_play, owl, git)


def _options(project):
    yield "--base=replay/top"
    yield from (f"--check={check}" for check in project.checks)
    yield from (f"--env={name}={value}" for name, value in project.env.items())
    if project.setup:
        yield f"--setup={project.setup}"
    if project.junit:
        yield f"--junit={project.junit}"
    if project.folder != ".":
        yield f"--in={project.folder}"


def _play(owl, git, case):
    base = f"before-{case.commit[:8]}"
    git("branch", "-f", base, case.parent)
    prompt = f"Apply a commit\n\nReplay: {case.work}\n"
    job = owl.json("add", prompt, "--project=replay", f"--base={base}", "--ttl=1", "--manual")
    silent = subprocess.DEVNULL
    owl.spawn("start", job["id"], "--wait", stdin=silent, stdout=silent, stderr=silent).wait()
    job = owl.json("jobs", "show", job["id"])
    case.verdict, case.evidence = job["verdict"], job["evidence"]
