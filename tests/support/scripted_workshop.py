"""A Workshop whose git and Agents are scripted."""

from collections import defaultdict
from dataclasses import dataclass, field

from owl_desktop.core.accounts import Billing, Probe, Tool
from owl_desktop.core.evening.bases import BaseLook
from owl_desktop.core.evidence.findings import Code, Finding
from owl_desktop.core.inspections.records import TryNewBase, is_base_check, is_review
from owl_desktop.core.landing.records import Landed
from owl_desktop.core.runs import Cause, Ending
from owl_desktop.core.work import Standing, StepResult
from owl_desktop.runs.workshop import Delivered, Draft, Repository
from tests.support.scripted_work import (
    Attempt,
    ScriptedBaseCheck,
    ScriptedInspection,
    ScriptedRehearsal,
    ScriptedReview,
    ScriptedRun,
    tree_of,
)


@dataclass
class ScriptedWorkshop:
    """Stands where git and the Agents would be. Change its fields to change the world."""

    script: dict = field(default_factory=lambda: defaultdict(list))  # Attempts, by Job id
    attempt_for: object = lambda order: Attempt()  # once a Job's script is used up
    probe_for: object = lambda account: Probe()
    runs: list = field(default_factory=list)
    probed: list = field(default_factory=list)
    missing_tools: set = field(default_factory=set)  # Account names
    missing_projects: set = field(default_factory=set)
    merged: set = field(default_factory=set)  # Job ids
    freed: list = field(default_factory=list)
    forgotten: list = field(default_factory=list)
    free_disk: int = 10**12
    worktree_bytes: int = 0  # with none, no worktree can be given up
    base: str = "base"  # the commit that every base is at
    inspections: list = field(default_factory=list)
    inspection_for: object = lambda order: Attempt(5 * 60)
    base_checks: list = field(default_factory=list)
    reviews: list = field(default_factory=list)
    review_for: object = lambda order: Attempt(5 * 60)
    rehearsals: list = field(default_factory=list)
    rehearsal_for: object = lambda order: Attempt(0)

    @property
    def open_runs(self):
        return [run for run in self.runs if not run.over]

    @property
    def open_work(self):
        inspections = (*self.inspections, *self.rehearsals, *self.base_checks, *self.reviews)
        return [each for each in (*self.runs, *inspections) if not each.over]

    def launch(self, order, reporter):
        script = self.script[order.job.id]
        run = ScriptedRun(order, reporter, script.pop(0) if script else self.attempt_for(order))
        self.runs.append(run)
        run.begin()
        return run

    def recover(self, order):
        return Ending(Cause.CRASHED, "Owl died")

    def inspect(self, order, reporter):
        if is_base_check(order.inspection):
            self.base_checks.append(ScriptedBaseCheck(order, reporter, self.inspection_for(order)))
            return self.base_checks[-1]
        if is_review(order.inspection):
            self.reviews.append(review := ScriptedReview(order, reporter, self.review_for(order)))
            review.begin()
            return review
        if order.stack:
            rehearsal = ScriptedRehearsal(order, reporter, self.rehearsal_for(order), self.base)
            self.rehearsals.append(rehearsal)
            rehearsal.work(0)
            return rehearsal
        self.inspections.append(ScriptedInspection(order, reporter, self.inspection_for(order)))
        return self.inspections[-1]

    recover_inspection = recover

    def new_bases(self, works):
        behind = (work for work in works if work.changes.fork != self.base)
        return {work.job_id: TryNewBase(work.changes.head, self.base) for work in behind}

    def close(self):
        pass

    def find_tool(self, account):
        if account.name in self.missing_tools:
            return Tool(problem=f"{account.driver} was not found")
        return Tool(path=f"/bin/{account.driver}", can_probe=account.driver != "command")

    def probe(self, account):
        self.probed.append(account.name)
        return self.probe_for(account)

    def read_billing(self, account):
        return Billing.UNKNOWN

    def list_kit(self, project, account):
        return ()

    def load_secret(self, account):
        pass

    def store_secret(self, account, secret):
        pass

    def forget_sign_in(self, account):
        pass

    def describe_repository(self, path, base, folder=None):
        return Repository(path=path, base=base or "main", folder=folder or "")

    def sandbox_problem(self):
        return None

    def project_problem(self, project):
        return f"{project.path} is gone" if project.name in self.missing_projects else None

    def try_project(self, project, timeout_seconds, cancelled):
        commands = (*project.setup, *project.checks)
        return tuple(StepResult(command=each, passed=True, output="") for each in commands)

    def free_bytes(self):
        return self.free_disk

    def standings(self, works):
        return {work.job_id: self._standing(work) for work in works}

    def _standing(self, work):
        merged = work.job_id in self.merged
        return Standing(merged=merged, landed=merged and work.landed is not None)

    def diff(self, work):
        return ()

    def keep_review(self, work):
        pass

    def deliver(self, work, delivery):
        return Delivered(f"Delivered: {delivery}")

    def base_tips(self, works):
        return {(work.project.id, work.workspace.base): self.base for work in works}

    def look_at_base(self, project, base):
        key = repr((self.base, project.setup, project.checks))
        passed = (each for each in self.base_checks if each.has_passed)
        has_passed = any(each.execution.goal.key == key for each in passed)
        return BaseLook(commit=self.base, key=key, has_passed=has_passed)

    def sleep_risk(self):
        return None

    def hand_edits(self, work):
        return ()

    def draft(self, stack):
        trees, present, aside = {}, [], {}
        for work in stack.works:
            parent = work.dropped_parent or (work.parent and work.parent.job_id)
            if work.job_id in self.merged or not (work.changes and work.changes.files):
                present.append(work.job_id)
            elif parent and parent not in {*self.merged, *trees}:
                aside[work.job_id] = Finding(code=Code.WAITS_FOR_JOB, jobs=(parent,))
            else:
                trees[work.job_id] = tree_of([*trees, work.job_id])
        return Draft(
            tip=self.base, style=stack.style, trees=trees, present=tuple(present), aside=aside
        )

    def prepare_landing(self, stack, draft):
        heads = {work.job_id: work.changes.head for work in stack.works if work.changes}
        span = {"onto": draft.tip, "before": draft.tip, "jobs": tuple(draft.trees)}
        return {
            job: Landed(head=heads[job], commit=tree, after=tree_of(draft.trees), **span)
            for job, tree in draft.trees.items()
        }

    def advance(self, stack, landed):
        self.merged.update(landed.jobs)

    def reopen(self, work):
        return work.workspace

    def free(self, work, *, drop_branch):
        self.freed.append(work.job_id)

    def restore(self, work):
        pass

    def give_up(self, work):
        self.free_disk += self.worktree_bytes
        return bool(self.worktree_bytes)

    def bring_back(self, work):
        pass

    def prune(self, work):
        return False

    def forget(self, work):
        self.forgotten.append(work.job_id)

    def sweep(self):
        pass
