"""Merges Jobs onto their base in Owl's own checkout, and finds who clashes with whom."""

from collections.abc import Sequence

from msgspec.structs import replace

from owl_desktop.core.evidence import checking
from owl_desktop.core.evidence.findings import Code, Finding
from owl_desktop.core.evidence.results import Status
from owl_desktop.core.landing.clashes import Sorter
from owl_desktop.core.landing.lapsing import settings_of
from owl_desktop.core.landing.lineups import lineup_key
from owl_desktop.core.landing.records import Entrant, Rehearsed
from owl_desktop.core.runs import Cause, Ending, Phase
from owl_desktop.core.text import counted
from owl_desktop.git.repo import Repo
from owl_desktop.runs.evidence.passes import Passes, passes_in_a_checkout
from owl_desktop.runs.execution.commands import setup_failed
from owl_desktop.runs.inspections.site import Site
from owl_desktop.runs.landing.stacking import Stacker
from owl_desktop.runs.orders import PhaseBegan, Stack


def rehearse(site: Site) -> Ending:
    stack = site.order.stack
    assert stack, "a rehearsal is of Jobs"
    site.reporter.tell(PhaseBegan(Phase.CHECKS))
    repo = site.repo.through(site.repo.git.pausing(site.commands.control.wait_for_thaw))
    if not stack.project.checks:
        return _sort_out(_Rehearsal(repo, stack, None), stack)
    with passes_in_a_checkout(site.tools, site.repo, stack.project, site.commands) as passes:
        trials = _Rehearsal(repo, stack, passes, is_final=site.order.inspection.is_urgent)
        return _sort_out(trials, stack)


class _Rehearsal(Stacker):
    def __init__(
        self, repo: Repo, stack: Stack, passes: Passes | None, *, is_final: bool = False
    ) -> None:
        """Unless `is_final`, a setup that fails on the base too ends it, to be tried later."""
        super().__init__(repo, stack)
        self._passes = passes
        self._is_final = is_final

    def new_failure(self, jobs: Sequence[int]) -> Finding | None:
        finding = self.outcome(jobs)
        return finding if finding.code is Code.FAILS_TOGETHER else None

    def outcome(self, jobs: Sequence[int]) -> Finding:
        if self._passes is None:
            return Finding(code=Code.MERGES_CLEANLY)
        result = self._passes.of(self.commit_of(jobs), f"together-{len(jobs)}-up-to-{jobs[-1]}")
        if result.passed and not result.having(Status.FAILED):
            return Finding(code=Code.PASSES_TOGETHER)
        base = self._passes.of(self.start, "base-check")
        if result.failed_setup and base.failed_setup and not self._is_final:
            raise setup_failed(result.failed_setup)
        return checking.judge_together(result, base)


def _sort_out(trials: _Rehearsal, stack: Stack) -> Ending:
    sorter = Sorter(trials, trials.parents)
    findings: dict[int, Finding] = {}
    trees: dict[int, str] = {}
    for group in stack.groups:
        earlier = len(sorter.merged)
        sorter.add(trials.to_merge(group))
        if added := sorter.merged[earlier:]:
            outcome, trees[added[-1]] = trials.outcome(sorter.merged), trials.tree_of(sorter.merged)
            for job in added:
                findings[job] = replace(outcome, jobs=tuple(j for j in sorter.merged if j != job))
    heads = {work.job_id: work.changes.head for work in stack.works if work.changes}
    settings = settings_of(stack.project)
    lineup, rehearsed = lineup_key(settings, trials.tip, heads.items()), {}
    after: list[Entrant] = []
    for job, head in heads.items():
        rehearsed[job] = Rehearsed(
            head=head,
            base_tip=trials.tip,
            settings=settings,
            lineup=lineup,
            after=tuple(after),
            finding=findings.get(job) or sorter.aside.get(job),
            checked_tree=trees.get(job),
            rivals_tried=trials.rivals_tried,
        )
        after += [Entrant(job, head)] if job in findings else []
    aside = f", and {len(sorter.aside):,} set aside" if sorter.aside else ""
    detail = f"{counted(len(sorter.merged), 'Job')} merged onto {stack.base}{aside}."
    return Ending(Cause.PASSED, detail, rehearsed=tuple(rehearsed.items()))
