"""Checks a commit in Owl's own checkout, and proves that its tests need it."""

from collections.abc import Iterable

from owl_desktop.core.evidence import checking, proving
from owl_desktop.core.evidence.findings import Code, Examination, Finding, Findings
from owl_desktop.core.evidence.results import Pass, Status
from owl_desktop.core.projects import Project
from owl_desktop.git.repo import Repo
from owl_desktop.runs.evidence.hook import ask_hook
from owl_desktop.runs.evidence.mixing import Mixer
from owl_desktop.runs.evidence.passes import Passes, passes_in_a_checkout
from owl_desktop.runs.execution.commands import Commands, setup_failed
from owl_desktop.runs.tools import Tools


class Examiner:
    def __init__(self, tools: Tools, repo: Repo, project: Project, commands: Commands) -> None:
        self._tools = tools
        self._repo = repo
        self._project = project
        self._commands = commands

    def examine(self, fork: str, head: str, *, run_hook: bool) -> Examination:
        """Raises `EndedError` if setup fails with and without the change, which says nothing."""
        project = self._project
        if not project.checks:
            return Examination((), Findings(commit=head, items=(Finding(code=Code.NO_CHECKS),)))
        with passes_in_a_checkout(self._tools, self._repo, project, self._commands) as passes:
            job = passes.of(head, "check")
            is_clean = job.passed and not job.having(Status.FAILED)
            base = None if is_clean else passes.of(fork, "base-check")
            if job.failed_setup and base and base.failed_setup:
                raise setup_failed(job.failed_setup)
            found = list(checking.judge(job, base))
            if all(each.code is not Code.CHECKS_FAILED for each in found):
                found += self._prove(passes, job, fork, head)
                found += ask_hook(passes.testbed, fork, head) if run_hook else []
        findings = Findings(commit=head, items=tuple(found), checks=project.checks)
        return Examination(checking.with_base(job, base), findings)

    def _prove(self, passes: Passes, job: Pass, fork: str, head: str) -> Iterable[Finding]:
        """Skips each pass that could tell nothing new."""
        if not self._project.proof:
            return [Finding(code=Code.PROOF_OFF)]
        mixer = Mixer(self._repo, self._project, fork, head)
        # A Job that has no report may have silenced the runner.
        may_report = job.has_report or self._project.junit or mixer.base_may_have_tests
        base = passes.of(fork, "base-check") if may_report else Pass()
        mixer.learn_from(job.tests | base.tests)
        edits, old_tests, new_tests = mixer.edits(), None, None
        if proving.needs_old_tests(edits):
            old_tests = passes.of(mixer.old_tests_on_new_code(), "old-tests", set_up_at=head)
        if proving.needs_new_tests(edits, job):
            new_tests = passes.of(mixer.new_tests_on_old_code(), "new-tests", rerun=False)
        return proving.prove(edits, job, base, old_tests, new_tests)
