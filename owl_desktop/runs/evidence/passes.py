"""Runs all the checks on a commit, unless they are known to pass on its tree."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from owl_desktop.core.evidence import checking
from owl_desktop.core.evidence.results import Check, Pass
from owl_desktop.core.projects import Project
from owl_desktop.git.repo import Repo
from owl_desktop.git.trees import tree_of
from owl_desktop.runs.evidence.memory import PassMemory
from owl_desktop.runs.evidence.testbed import Testbed, digest
from owl_desktop.runs.execution.commands import Commands
from owl_desktop.runs.tools import Tools


@contextmanager
def passes_in_a_checkout(
    tools: Tools, repo: Repo, project: Project, commands: Commands
) -> Iterator["Passes"]:
    with tools.checkouts.lend(repo, project.id) as checkout, commands.disk.borrowing(checkout.path):
        yield Passes(Testbed(checkout, project, commands, tools.paths), tools.passes)


def pass_key(repo: Repo, project: Project, surroundings: str, commit: str, set_up_at: str) -> str:
    both = [tree_of(repo, each) for each in dict.fromkeys((commit, set_up_at))]
    sandbox = project.sandbox_checks and project.sandbox
    return digest(list(dict.fromkeys(both)), surroundings, project.checks, project.junit, sandbox)


class Passes:
    """For one piece of work. Within that, a tree that failed is not checked again either."""

    def __init__(self, testbed: Testbed, memory: PassMemory) -> None:
        self.testbed = testbed
        self._memory = memory
        self._known: dict[str, Pass] = {}

    def of(
        self, commit: str, name: str, *, set_up_at: str | None = None, rerun: bool = True
    ) -> Pass:
        """`name` is for the logs. With `set_up_at`, that commit's setup installs the packages."""
        key = self._key(commit, set_up_at or commit)
        if key not in self._known:
            with self._memory.turn(key, self.testbed.commands.control):
                if not (result := self._memory.recall(key)):
                    result = self._run(commit, name, set_up_at or commit, rerun)
                    self._memory.remember(key, result)
            self._known[key] = result
        return self._known[key]

    def _key(self, commit: str, set_up_at: str) -> str:
        bed = self.testbed
        return pass_key(bed.checkout.repo, bed.project, bed.surroundings, commit, set_up_at)

    def _run(self, commit: str, name: str, set_up_at: str, rerun: bool) -> Pass:
        every = list(range(len(self.testbed.project.checks)))
        first = self._try(commit, name, set_up_at, every)
        failed = [place for place, each in enumerate(first.checks) if checking.deserves_rerun(each)]
        if not (rerun and failed):
            return first
        # From a clean checkout, or it could pass on what its own first try left.
        second = self._try(commit, f"{name}-again", set_up_at, failed)
        checks = list(first.checks)
        for place, again in zip(failed, second.checks, strict=False):
            checks[place] = checking.after_rerun(checks[place], again)
        return replace(first, checks=tuple(checks))

    def _try(self, commit: str, name: str, set_up_at: str, places: list[int]) -> Pass:
        testbed = self.testbed
        setup = testbed.prepare(set_up_at, name)
        if setup and not setup[-1].passed:
            return Pass(failed_setup=setup[-1])
        checks: list[Check] = []
        strays = testbed.strays()
        for place in places:
            if checks or commit != set_up_at:
                testbed.undo_edits(commit)
            checks.append(testbed.check(testbed.project.checks[place], f"{name}-{place + 1}"))
        return Pass(tuple(checks), stray_copies=strays)
