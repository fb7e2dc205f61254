"""Makes room on a disk that is short, by giving up worktrees that can be made again."""

from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from owl_desktop.core.errors import OwlError
from owl_desktop.core.jobs import Job, JobState
from owl_desktop.engine.base_context import BaseContext
from owl_desktop.engine.job_work import work_of
from owl_desktop.engine.transitions import change_job

_SAID = "Its worktree was removed to make room. It comes back when it is wanted."


class Room:
    """Tries each Job once per shortage, so that a disk that stays short costs no more git."""

    def __init__(self, ctx: BaseContext) -> None:
        self._ctx = ctx
        self._tried: set[tuple[int, float]] = set()

    async def make(self, free_bytes: int) -> int:
        """Returns what is free afterwards."""
        ctx = self._ctx
        if free_bytes >= ctx.settings.min_free_disk:
            self._tried.clear()
            return free_bytes
        for job_id in sorted(job.id for jobs in ctx.ledger.jobs.in_review.values() for job in jobs):
            if free_bytes >= ctx.settings.min_free_disk or ctx.closing:
                break
            with suppress(OwlError):
                if await self._give_up(ctx.ledger.job(job_id)):
                    free_bytes = await ctx.steps.elsewhere(ctx.workshop.free_bytes)
        return free_bytes

    async def _give_up(self, job: Job) -> bool:
        ctx, work = self._ctx, work_of(self._ctx, job)
        is_in_use = job.state is not JobState.REVIEW or ctx.ledger.execution_of(job.id)
        if ctx.ledger.mode.talk_in(job.id):
            return False
        if not work or work.workspace.freed or is_in_use or (job.id, job.changed_at) in self._tried:
            return False
        with ctx.holding(job.id):
            self._tried.add((job.id, job.changed_at))
            if is_gone := await ctx.steps.elsewhere(partial(ctx.workshop.give_up, work)):
                workspace = replace(work.workspace, freed=True, freed_at=ctx.now())
                change_job(ctx, replace(ctx.ledger.job(job.id), workspace=workspace), _SAID)
        return is_gone
