"""Looks at what can change without telling Owl: tools, folders, disk space and branches."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from owl_desktop.core import lifecycle
from owl_desktop.core.inspections.records import TryNewBase
from owl_desktop.core.jobs import Job, JobState
from owl_desktop.core.landing.lineups import lineups
from owl_desktop.core.projects import Project
from owl_desktop.core.work import Standing
from owl_desktop.engine.base_context import BaseContext
from owl_desktop.engine.job_work import work_of
from owl_desktop.engine.monitoring import cleanup
from owl_desktop.engine.monitoring.health import AccountHealth, update_project
from owl_desktop.engine.monitoring.room import Room
from owl_desktop.engine.monitoring.talks import end_finished_talks
from owl_desktop.engine.transitions import change_job
from owl_desktop.git.repo import git_folder
from owl_desktop.runs.workshop import Workshop


class Survey:
    """Owns what the last look found of the disk and of the branches in review."""

    def __init__(self, ctx: BaseContext, health: AccountHealth) -> None:
        self._ctx = ctx
        self._health = health
        self._free_bytes: int | None = None
        self._room = Room(ctx)
        self._standings: Mapping[int, Standing] = {}
        self._base_tips: Mapping[tuple[int, str], str] = {}
        self._new_bases: Mapping[int, TryNewBase] = {}

    @property
    def free_bytes(self) -> int | None:
        return self._free_bytes

    @property
    def standings(self) -> Mapping[int, Standing]:
        return self._standings

    @property
    def new_bases(self) -> Mapping[int, TryNewBase]:
        """Without the Jobs that a command is working on, so that no Inspection of them starts."""
        found = self._new_bases.items()
        return {job_id: goal for job_id, goal in found if not self._ctx.is_busy(job_id)}

    @property
    def base_tips(self) -> Mapping[tuple[int, str], str]:
        return self._base_tips

    @property
    def unsettled_landings(self) -> list[Job]:
        """The Jobs that Owl set out to merge, and has not accepted."""
        return [job for job in self._ctx.ledger.jobs.outside_queue if job.landed]

    async def look_at_bases(self) -> None:
        """Finds the base of each Job in review, and a newer one where a red base blocked it."""
        ctx = self._ctx
        works = [
            work for job in ctx.ledger.jobs.on_red_base.values() if (work := work_of(ctx, job))
        ]
        find = partial(ctx.workshop.new_bases, works)
        self._new_bases = await ctx.steps.elsewhere(find) if works else {}
        works = [
            work for each in lineups(ctx.stored_world()) if (work := work_of(ctx, each.jobs[0]))
        ]
        tips = partial(ctx.workshop.base_tips, works)
        self._base_tips = await ctx.steps.elsewhere(tips) if works else {}

    async def look_around(self) -> None:
        """Checks each Account's tool, each Project's repository, the free space and red bases."""
        ctx, ledger, workshop = self._ctx, self._ctx.ledger, self._ctx.workshop
        end_finished_talks(ctx)
        accounts, projects = ledger.live_accounts, ledger.live_projects
        tools, problems, sandboxes, self._free_bytes = await ctx.steps.elsewhere(
            lambda: (
                [workshop.find_tool(account) for account in accounts],
                [_problem_of(workshop, project) for project in projects],
                {p.id: workshop.sandbox_problem() for p in projects if p.sandbox_checks},
                workshop.free_bytes(),
            )
        )
        if ctx.closing:
            return
        for account, tool in zip(accounts, tools, strict=True):
            if ledger.accounts[account.id] == account:
                self._health.tool_seen(account.id, tool)
        for project, (problem, lacks_base) in zip(projects, problems, strict=True):
            if ledger.projects[project.id] == project:
                status = replace(
                    ledger.project_status[project.id],
                    problem=problem,
                    lacks_base=lacks_base,
                    sandbox_problem=sandboxes.get(project.id),
                )
                update_project(ctx, project.id, status)
        await self.look_at_bases()

    async def make_room(self) -> None:
        if self._free_bytes is not None:
            self._free_bytes = await self._room.make(self._free_bytes)

    async def look_at_branches(self) -> None:
        """Brings the review's labels up to date, and accepts what the user has merged by hand."""
        await self.look_at_bases()
        ctx = self._ctx
        jobs = [job for group in ctx.ledger.jobs.in_review.values() for job in group]
        jobs += [job for job in self.unsettled_landings if job.state is not JobState.REVIEW]
        works = [work for job in jobs if (work := work_of(ctx, job))]
        if not works:
            self._standings = {}
            return
        self._standings = await ctx.steps.elsewhere(partial(ctx.workshop.standings, works))
        for work in works:
            standing = self._standings.get(work.job_id, Standing())
            job = lifecycle.accept_if_merged(ctx.ledger.job(work.job_id), work.changes, standing)
            is_in_use = ctx.ledger.execution_of(work.job_id) or ctx.ledger.mode.talk_in(work.job_id)
            if job and not (ctx.is_busy(job.id) or is_in_use):
                change_job(ctx, job, job.detail if standing.landed else "Merged by hand")
                ctx.steps.spawn(cleanup.tidy_job(ctx, job.id))


def _problem_of(workshop: Workshop, project: Project) -> tuple[str | None, bool]:
    """With it, whether the repository itself was found."""
    problem = workshop.project_problem(project)
    with suppress(OSError):
        return problem, bool(problem and git_folder(Path(project.path)))
    return problem, False
