"""A Job's options as the text of a form, and back."""

from collections.abc import Callable
from typing import Any

from owl_desktop.control.jobs import JobDetail, JobOptions
from owl_desktop.core import units
from owl_desktop.core.jobs import Backoff
from owl_desktop.core.limits import MAX_RETRIES, MAX_TTL
from owl_desktop.gui.kept_texts import Texts

TICKED = "yes"
BETWEEN_FILES = "\0"  # which no path has

_PARSERS: dict[str, Callable[[str, str], Any]] = {
    "ttl": lambda text, field: units.parse_count(text, 1, MAX_TTL, field),
    "retries": lambda text, field: units.parse_count(text, 0, MAX_RETRIES, field),
    "backoff": lambda text, field: Backoff(text),
    "retry_delay": units.parse_duration,
    "timeout": units.parse_duration,
    # The picker gives the title after the id.
    "after": lambda text, field: units.parse_job_id(text.split()[0], field),
}
_SWITCHES = ("plan", "manual")
_CLEARABLE = ("model", "effort", "base", "after", "key")


def options_from(texts: Texts, before: Texts) -> JobOptions:
    """Only what differs from `before` is set."""
    values: dict[str, Any] = {}
    for field in JobOptions.__struct_fields__:
        text = texts[field].strip()
        if text == before.get(field, ""):
            continue
        if field == "review":  # its box is for skipping it, since a blank form has no ticks
            values[field] = text != TICKED
        elif field in _SWITCHES:
            values[field] = text == TICKED
        elif text:
            values[field] = _PARSERS[field](text, field) if field in _PARSERS else text
        elif field in _CLEARABLE:
            values[field] = None
    return JobOptions(**values)


def files_in(texts: Texts) -> tuple[str, ...]:
    return tuple(filter(None, texts.get("attach", "").split(BETWEEN_FILES)))


def texts_of(job: JobDetail) -> Texts:
    return {
        "prompt": job.prompt,
        "attach": BETWEEN_FILES.join(each.path for each in job.attachments),
        "project": job.project,
        "title": job.title,
        "ttl": str(job.ttl),
        "retries": str(job.retries),
        "backoff": job.backoff.value,
        "retry_delay": units.format_duration(job.retry_delay_seconds),
        "timeout": units.format_duration(job.timeout_seconds) if job.timeout_seconds else "",
        "model": job.model or "",
        "effort": job.effort or "",
        "base": job.base,
        "after": f"#{job.after}" if job.after else "",
        "key": job.key or "",
        "plan": TICKED if job.plan else "",
        "review": "" if job.review else TICKED,
        "manual": TICKED if job.manual else "",
    }
