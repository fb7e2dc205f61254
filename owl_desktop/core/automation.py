"""Work that queues itself: rules, which follow a Job, and routines, which follow the clock."""

import re
from collections.abc import Container, Iterable, Iterator
from datetime import UTC, datetime, tzinfo
from typing import TYPE_CHECKING

from owl_desktop.core.errors import OwlError
from owl_desktop.core.jobs import Job, JobState
from owl_desktop.core.record import Record
from owl_desktop.core.text import counted

if TYPE_CHECKING:
    from cronsim import CronSim

RULE_STATES = (JobState.REVIEW, JobState.DONE, JobState.BLOCKED, JobState.EXHAUSTED)
PLACEHOLDERS = ("id", "title", "branch", "reason")

# Only a single word in braces is a placeholder, so that a prompt can hold code and JSON.
_TEMPLATE_PART = re.compile(r"\{\{(\w+)\}\}|\{(\w+)\}|\{(id|title|branch|reason)\b(?![^{}\n]*\})")
_CRON_FIELDS = "minute, hour, day of month, month, day of week"
_CRON_NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}


class Rule(Record, frozen=True, kw_only=True):
    id: int
    project_id: int
    when: JobState
    prompt: str


class Routine(Record, frozen=True, kw_only=True):
    id: int
    name: str
    project_id: int
    cron: str
    prompt: str
    due_at: float
    last_job_id: int | None = None


def adds_job(routine: Routine, unfinished_job_ids: Container[int]) -> bool:
    """A routine adds no Job while its last one is unfinished."""
    return routine.last_job_id is None or routine.last_job_id not in unfinished_job_ids


def rules_fired_by(job: Job, rules: Iterable[Rule]) -> list[Rule]:
    """For a Job that has just reached its state. One that a rule made fires none."""
    if job.origin and job.origin.kind == "rule":
        return []
    return [rule for rule in rules if rule.project_id == job.project_id and rule.when is job.state]


def check_template(template: str) -> None:
    for part in _TEMPLATE_PART.finditer(template):
        _, name, unclosed = part.groups()
        if unclosed:
            problem = f"“{part[0]}” has no closing brace."
        elif name and name not in PLACEHOLDERS:
            known = ", ".join(f"{{{each}}}" for each in PLACEHOLDERS)
            problem = f"{part[0]} is not one of {known}. Write {{{part[0]}}} to keep it as text."
        else:
            continue
        line = template.count("\n", 0, part.start()) + 1
        column = part.start() - template.rfind("\n", 0, part.start())
        raise OwlError(f"The prompt, line {line}, column {column}: {problem}", field="prompt")


def fill_template(template: str, job: Job, **stand_ins: str) -> str:
    values = {
        "id": str(job.id),
        "title": job.title,
        "branch": job.workspace.branch if job.workspace else "",
        "reason": job.detail,
        **stand_ins,
    }
    return _TEMPLATE_PART.sub(
        lambda part: f"{{{part[1]}}}" if part[1] else values.get(part[2], part[0]), template
    )


def parse_cron(text: str, now: float, zone: tzinfo) -> str:
    """The five fields of a cron expression that will fire."""
    cron = _CRON_NICKNAMES.get(text.strip().lower(), " ".join(text.split()))
    if (fields := len(cron.split())) != 5:
        raise OwlError(
            f"“{text}” has {counted(fields, 'field')}, and a schedule needs 5: {_CRON_FIELDS}. "
            "For example, “0 2 * * mon”.",
            field="cron",
        )
    from cronsim import CronSimError

    try:
        next(cron_times(cron, now, zone))
    except CronSimError as error:
        raise OwlError(f"“{text}”: {error}. The fields are {_CRON_FIELDS}.", field="cron") from None
    except StopIteration:
        raise OwlError(f"“{text}” names a date that never comes.", field="cron") from None
    return cron


def cron_times(cron: str, after: float, zone: tzinfo) -> Iterator[float]:
    """As Debian's cron: a time that summer time skips or repeats still fires once."""
    moments = (each.timestamp() for each in _schedule(cron, datetime.fromtimestamp(after, zone)))
    return (moment for moment in moments if moment > after)


def describe_cron(cron: str) -> str:
    return _schedule(cron, datetime.fromtimestamp(0, UTC)).explain()


def _schedule(cron: str, after: datetime) -> "CronSim":
    from cronsim import CronSim  # every command would wait for it otherwise

    return CronSim(cron, after)
