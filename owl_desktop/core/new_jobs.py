"""The Jobs that the user, a rule or a routine adds, before they have an id."""

from datetime import tzinfo
from typing import NamedTuple

from msgspec.structs import replace

from owl_desktop.core.automation import Routine, Rule, cron_times, fill_template
from owl_desktop.core.jobs import Job, Origin
from owl_desktop.core.limits import MAX_PROMPT_BYTES, MAX_TITLE_CHARS, MAX_UNFINISHED_JOBS
from owl_desktop.core.projects import Project
from owl_desktop.core.ranks import RANK_GAP
from owl_desktop.core.settings import Settings
from owl_desktop.core.text import first_line


class Drafter(NamedTuple):
    """Drafts a Job with the settings' defaults, last in the queue."""

    project: Project
    settings: Settings
    last_rank: int
    now: float

    def job(self, prompt: str) -> Job:
        return Job(
            id=0,
            title=first_line(prompt, MAX_TITLE_CHARS),
            project_id=self.project.id,
            account_id=self.project.account_id,
            rank=self.last_rank + RANK_GAP,
            ttl=self.settings.ttl,
            ttl_granted=self.settings.ttl,
            policy=self.settings.policy,
            added_at=self.now,
            changed_at=self.now,
        )

    def job_of_rule(self, rule: Rule, parent: Job, **stand_ins: str) -> tuple[Job, str]:
        """The Job and its prompt. It builds on the Job that fired the rule."""
        prompt = fill_template(rule.prompt, parent, **stand_ins)
        prompt = prompt.encode()[:MAX_PROMPT_BYTES].decode(errors="ignore")
        job = self.job(prompt)
        job = replace(
            job,
            title=job.title or fill_template("Follow up #{id}", parent, **stand_ins),
            key=rule_key(rule.id, parent.id),
            origin=Origin("rule", rule.id, str(rule.id)),
            parent_id=parent.id,
        )
        return job, prompt

    def job_of_routine(self, routine: Routine) -> Job:
        return replace(self.job(routine.prompt), origin=Origin("routine", routine.id, routine.name))


def has_room(unfinished: int, more: int = 1) -> bool:
    return unfinished + more <= MAX_UNFINISHED_JOBS


def rule_key(rule_id: int, job_id: int) -> str:
    """The key of a rule's Job. Keys are unique, so a rule fires once per Job."""
    return f"owl:rule-{rule_id}:job-{job_id}"


def after_firing(routine: Routine, added: Job | None, now: float, zone: tzinfo) -> Routine:
    """However many times were missed, the next is counted from now."""
    last_job_id = added.id if added else routine.last_job_id
    due_at = next(cron_times(routine.cron, now, zone))
    return replace(routine, last_job_id=last_job_id, due_at=due_at)
