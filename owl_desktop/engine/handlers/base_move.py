"""Merges Jobs into one base: checks the result if need be, and moves the base once."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from owl_desktop.control.landing import BaseMove
from owl_desktop.core import lifecycle
from owl_desktop.core.errors import OwlError
from owl_desktop.core.evidence.findings import Code, Finding
from owl_desktop.core.evidence.wording import describe
from owl_desktop.core.inspections.records import CheckLanding, Inspection
from owl_desktop.core.jobs import Job, JobCause
from owl_desktop.core.landing import lapsing, messages
from owl_desktop.core.landing.accepted_rivals import kept_findings, with_rehearsal
from owl_desktop.core.landing.records import Entrant, Landed, Rehearsed
from owl_desktop.core.plan import Stop
from owl_desktop.core.projects import MergeStyle
from owl_desktop.core.runs import Cause
from owl_desktop.core.text import as_sentence, first_line, name_paths
from owl_desktop.engine.context import Context
from owl_desktop.engine.handlers.inspecting import request
from owl_desktop.engine.job_work import stack_of
from owl_desktop.engine.transitions import change_job
from owl_desktop.runs.orders import Stack, Work
from owl_desktop.runs.workshop import Draft

_TRIES = 3  # the base may move while the result is checked
_NOT_PASSED = "Its own checks had not passed on this commit."
_NOT_CHECKED = "The result was not checked."
_BASE_FAILS = "The checks fail on the result, as they did before it."


def _conflicts_in(stack: Stack, draft: Draft) -> dict[int, Rehearsed]:
    heads = {work.job_id: work.changes.head for work in stack.works if work.changes}
    return {
        job_id: Rehearsed(
            head=heads[job_id],
            base_tip=draft.tip,
            settings=lapsing.settings_of(stack.project),
            lineup="",
            after=tuple(Entrant(other, heads[other]) for other in finding.jobs),
            finding=finding,
        )
        for job_id, finding in draft.aside.items()
        if finding.code is Code.CONFLICTS
    }


def _surprises(job_id: int, base: str, draft: Draft) -> Iterator[str]:
    if draft.pulls and job_id == next(iter(draft.trees)):
        yield f"{base} also gets the upstream commits that the work stands on."
    if job_id in draft.squashed:
        yield f"{base} lacks the commit that it was built on, so only its own change lands."
    if paths := draft.untracked.get(job_id):
        yield f"New files in its worktree do not land, and stay on its branch: {name_paths(paths)}."


class BaseMover:
    """The caller holds the Jobs, which are of one Project and base."""

    def __init__(
        self, ctx: Context, jobs: Sequence[Job], style: MergeStyle, *, check: bool, whole: bool
    ) -> None:
        """With `whole`, one Job that cannot land keeps all from landing."""
        self.accepted: dict[int, str] = {}  # with what was done
        self.warnings: dict[int, str] = {}
        self.refused: dict[int, OwlError] = {}
        self.move: BaseMove | None = None
        self._ctx = ctx
        self._ids = [job.id for job in jobs]
        self._style, self._check, self._whole = style, check, whole
        self._has_checked = False
        self._conflicts: dict[int, Rehearsed] = {}

    async def run(self, *, dry_run: bool = False) -> None:
        try:
            for _ in range(_TRIES):
                if await self._try(dry_run):
                    break
            else:
                raise OwlError("The base kept moving while Owl checked the result. Try again.")
        except OwlError as error:
            self.accepted, self.move = {}, None
            self.refused = dict.fromkeys(self._ids, error) | self.refused
        if self._conflicts and not dry_run:  # in a step of its own, since a refusal saves nothing
            await self._ctx.steps.spawn(self._save_conflicts())

    async def _save_conflicts(self) -> None:
        """Or the Job would look ready until the next rehearsal."""
        for job_id, rehearsed in self._conflicts.items():
            change_job(self._ctx, with_rehearsal(self._ctx.ledger.job(job_id), rehearsed))

    async def _try(self, dry_run: bool) -> bool:
        """`False` if the base moved meanwhile."""
        ctx = self._ctx
        self.refused, self._conflicts = {}, {}
        stack, draft = await self._drafted()
        needs_check = self._outcome(stack, draft) is None
        if needs_check and self._check and not dry_run:
            await self._check_result(stack, draft)
            tip = draft.tip
            stack, draft = await self._drafted()  # without what clashed, or was edited meanwhile
            if draft.tip != tip or self._outcome(stack, draft) is None:
                return False
        landed: dict[int, Landed] | None = {}
        if draft.trees and not dry_run:
            landed = await ctx.steps.elsewhere(partial(ctx.workshop.prepare_landing, stack, draft))
        if landed is None:
            return False
        self._describe(stack, draft, landed, needs_check)
        if not dry_run:
            await self._move(stack, landed)
        return True

    async def _drafted(self) -> tuple[Stack, Draft]:
        """Refuses each Job that does not merge, or was edited by hand."""
        ctx = self._ctx
        jobs = [ctx.ledger.job(job_id) for job_id in self._ids]
        stack = stack_of(ctx, ctx.world(), jobs, self._style)
        while True:
            works = tuple(work for work in stack.works if work.job_id not in self.refused)
            stack, count = replace(stack, groups=(works,)), len(self.refused)
            draft = await ctx.steps.elsewhere(partial(ctx.workshop.draft, stack))
            for work in (work for work in works if work.job_id not in draft.present):
                if paths := await ctx.steps.elsewhere(partial(ctx.workshop.hand_edits, work)):
                    self.refused[work.job_id] = messages.edited_since(work.job_id, paths)
            if len(self.refused) == count:  # or what they conflict with may be gone
                self._conflicts |= _conflicts_in(stack, draft)
                self._refuse(stack, draft.aside)
                return stack, draft

    def _refuse(self, stack: Stack, findings: dict[int, Finding]) -> None:
        for work in stack.works:
            if finding := findings.get(work.job_id):
                is_adrift = bool(work.dropped_parent) and finding.code is Code.WAITS_FOR_JOB
                refusal = messages.refusal(
                    work.job_id, finding, stack.base, parent_dropped=is_adrift
                )
                self.refused[work.job_id] = refusal
        if self.refused and self._whole:
            raise OwlError("Nothing was merged, since another of the Jobs cannot land.")

    def _to_check(self, stack: Stack, draft: Draft) -> list[int]:
        """Up to the last Job whose own checks passed. The rest merge with a warning."""
        passed = {work.job_id for work in stack.works if work.has_passed}
        jobs = list(draft.trees)
        return jobs[: max((n for n, job in enumerate(jobs, 1) if job in passed), default=0)]

    def _outcome(self, stack: Stack, draft: Draft) -> Code | None:
        """`None` if the checks have yet to run on the result."""
        jobs = self._to_check(stack, draft)
        if not (jobs and stack.project.checks):
            return Code.MERGES_CLEANLY
        last = self._ctx.ledger.job(jobs[-1])
        findings, rehearsed = last.findings, lapsing.of_present_work(last)
        is_own = (
            findings and findings.merged_onto is None and findings.checks == stack.project.checks
        )
        if last.id in draft.as_checked and is_own:
            return Code.PASSES_TOGETHER
        wanted = (draft.trees[last.id], draft.tip, lapsing.settings_of(stack.project))
        if rehearsed and (rehearsed.checked_tree, rehearsed.base_tip, rehearsed.settings) == wanted:
            return rehearsed.finding.code if rehearsed.finding else None
        return None

    async def _check_result(self, stack: Stack, draft: Draft) -> None:
        ctx, jobs = self._ctx, self._to_check(stack, draft)
        self._has_checked = True
        self._stop_rehearsals(stack)
        goal = CheckLanding(stack.base, tuple(jobs), self._style)
        inspection_id = request(ctx, goal, stack.project.id)
        await ctx.runs.ended(inspection_id)
        ended = ctx.store.get(Inspection, inspection_id)
        assert ended, "it was stored"
        assert ended.ending, "and has ended"
        if ended.ending.cause is not Cause.PASSED:
            why = as_sentence(first_line(ended.ending.detail))
            raise OwlError(f"Nothing was merged, since the result could not be checked. {why}")
        rehearsed = {job: ctx.ledger.job(job).rehearsed for job in jobs}
        found = {job: each.finding for job, each in rehearsed.items() if each and each.finding}
        self._refuse(stack, {job: f for job, f in found.items() if f.code in lapsing.CLASHES})

    def _stop_rehearsals(self, stack: Stack) -> None:
        """They would lapse, and could overwrite a result that is newer."""
        for each in list(self._ctx.ledger.inspections.values()):
            if each.is_automatic and each.rehearses(stack.project.id, stack.base):
                self._ctx.runs.stop(each, Stop(Cause.REMOVED, "You are merging its Jobs"))

    def _describe(
        self, stack: Stack, draft: Draft, landed: dict[int, Landed], needs_check: bool
    ) -> None:
        outcome, world = self._outcome(stack, draft), self._ctx.world()
        for work in stack.works:
            if work.job_id in draft.trees:
                self.accepted[work.job_id] = messages.outcome(
                    work.workspace, work.changes, draft.style
                )
                clashes = kept_findings(self._ctx.ledger.job(work.job_id), world)
                warnings = [
                    self._warning(work, outcome),
                    *(as_sentence(describe(each, stack.base)) for each in clashes),
                    *_surprises(work.job_id, stack.base, draft),
                ]
                self.warnings[work.job_id] = " ".join(filter(None, warnings))
            elif work.job_id in draft.present:
                self.accepted[work.job_id] = messages.outcome(work.workspace, work.changes, None)
        if draft.trees:
            self.move = BaseMove(
                project=stack.project.name,
                base=stack.base,
                style=draft.style,
                jobs=tuple(draft.trees),
                before=draft.tip,
                after=next((each.after for each in landed.values()), None),
                needs_check=needs_check or self._has_checked,
            )

    def _warning(self, work: Work, outcome: Code | None) -> str:
        if not work.has_passed:
            return _NOT_PASSED if work.project.checks else "The Project has no checks."
        if outcome is None and not self._check:
            return _NOT_CHECKED
        return _BASE_FAILS if outcome is Code.BASE_FAILS else ""

    async def _move(self, stack: Stack, landed: dict[int, Landed]) -> None:
        ctx = self._ctx
        if landed:
            self._stop_rehearsals(stack)
            await self._note(landed)
            try:
                await ctx.steps.elsewhere(
                    partial(ctx.workshop.advance, stack, [*landed.values()][-1])
                )
            except OwlError:
                await ctx.steps.spawn(self._note(dict.fromkeys(landed)))  # a refusal saves nothing
                raise
        for job_id, done in self.accepted.items():
            warning = self.warnings.get(job_id)
            detail = f"{done} Warning: {warning}" if warning else done
            job = lifecycle.accept(ctx.ledger.job(job_id), detail, JobCause.MERGED)
            change_job(ctx, job, detail)

    async def _note(self, landed: Mapping[int, Landed | None]) -> None:
        for job_id, each in landed.items():
            job = self._ctx.ledger.job(job_id)
            change_job(self._ctx, replace(job, landed=each, reopened_at=None))
