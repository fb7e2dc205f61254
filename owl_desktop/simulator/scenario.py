"""What the bench plays, and how it is read from TOML."""

import re
import tomllib
from collections.abc import Callable, Collection, Mapping
from enum import StrEnum
from functools import partial
from typing import Any

from owl_desktop.core.errors import OwlError, unknown_name
from owl_desktop.core.jobs import Backoff
from owl_desktop.core.limits import MAX_NAME_CHARS, MIB
from owl_desktop.core.record import Record
from owl_desktop.core.text import decode, first_line
from owl_desktop.core.units import parse_count
from owl_desktop.system.paths import resource

MAX_JOBS = 200
MAX_NUMBER = 1_000_000
MAX_SCENARIO_BYTES = MIB


class Order(StrEnum):
    FIRST_READY = "first-ready"
    QUEUE = "queue"


class Attempt(StrEnum):
    OK = "ok"
    ERROR = "error"
    HANG = "hang"


class BenchJob(Record, frozen=True, kw_only=True):
    """Its times are in ticks."""

    name: str
    submit: int = 0
    duration: int
    attempts: tuple[Attempt, ...] = ()  # later ones are ok
    retries: int = 0
    backoff: Backoff = Backoff.FIXED
    delay: int = 0
    timeout: int | None = None
    cancel: int | None = None


class Scenario(Record, frozen=True, kw_only=True):
    slots: int
    jobs: tuple[BenchJob, ...]
    order: Order = Order.FIRST_READY
    title: str = ""
    note: str = ""  # what to watch


def _shown(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else first_line(str(value), 40)


def _number(least: int, value: object) -> int:
    is_whole = isinstance(value, float) and value.is_integer()
    return parse_count(f"{value:.0f}" if is_whole else _shown(value), least, MAX_NUMBER)


def _choice(choices: type[StrEnum], value: object) -> StrEnum:
    try:
        return choices(_shown(value).lower().replace("_", "-").replace(" ", "-"))
    except ValueError:
        raise OwlError(f"“{_shown(value)}” is not one of: {', '.join(choices)}.") from None


def _attempts(value: object) -> tuple[StrEnum, ...]:
    listed = value.replace(",", " ").split() if isinstance(value, str) else value
    if not isinstance(listed, list):
        raise OwlError(f'“{_shown(value)}” is not a list such as ["error", "hang", "ok"].')
    return tuple(_choice(Attempt, each) for each in listed)


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise OwlError(f"“{_shown(value)}” is not text. Put it in quotes.")
    return value.strip()


def _name(value: object) -> str:
    name = _text(value)
    if not first_line(name) or len(name) > MAX_NAME_CHARS:
        raise OwlError(f"It must have from 1 to {MAX_NAME_CHARS} characters.")
    return name


def _job_tables(value: object) -> list[dict[str, object]]:
    if not isinstance(value, list) or not all(isinstance(each, dict) for each in value):
        raise OwlError("Begin each job with [[job]], in double brackets.")
    if not 1 <= len(value) <= MAX_JOBS:
        raise OwlError(f"A scenario has from 1 to {MAX_JOBS} jobs, and this has {len(value):,}.")
    return value


_Readers = Mapping[str, Callable[[object], Any]]

_SCENARIO_KEYS: _Readers = {
    "slots": partial(_number, 1),
    "order": partial(_choice, Order),
    "title": _text,
    "note": _text,
    "job": _job_tables,
}
_JOB_KEYS: _Readers = {
    "name": _name,
    "submit": partial(_number, 0),
    "duration": partial(_number, 1),
    "attempts": _attempts,
    "retries": partial(_number, 0),
    "backoff": partial(_choice, Backoff),
    "delay": partial(_number, 0),
    "timeout": partial(_number, 1),
    "cancel": partial(_number, 0),
}
_EXAMPLES = {
    "slots": "slots = 1",
    "job": "[[job]] with a name and a duration",
    "name": 'name = "build"',
    "duration": "duration = 3",
}


def _known_key(written: str, readers: Collection[str]) -> str:
    key = written.strip().lower()
    if key in readers:
        return key
    if key in _SCENARIO_KEYS:
        raise OwlError(f"{key}: It belongs above the first [[job]].", field=key)
    if key in _JOB_KEYS:
        raise OwlError(f"{key}: It belongs under a [[job]].", field=key)
    raise unknown_name("key", _shown(written), readers, field=key)


def _read_table(table: Mapping[str, object], readers: _Readers) -> dict[str, Any]:
    values = {}
    for written, value in table.items():
        key = _known_key(written, readers)
        if key in values:
            raise OwlError(f"{key}: It is given twice.", field=key)
        try:
            values[key] = readers[key](value)
        except OwlError as error:
            raise OwlError(f"{key}: {error.message}", field=key) from None
    for key, example in _EXAMPLES.items():
        if key in readers and key not in values:
            raise OwlError(f"{key}: It is missing. Add {example}.", field=key)
    return values


def read_job(table: Mapping[str, object], taken_names: Collection[str]) -> BenchJob:
    """Takes values as TOML gives them, or as they are typed."""
    job = BenchJob(**_read_table(table, _JOB_KEYS))
    if job.name in taken_names:
        raise OwlError(f"name: Another job is already named “{_shown(job.name)}”.", field="name")
    return job


def _read_jobs(tables: list[dict[str, object]]) -> tuple[BenchJob, ...]:
    jobs: dict[str, BenchJob] = {}
    for number, table in enumerate(tables, start=1):
        try:
            job = read_job(table, jobs)
        except OwlError as error:
            name = f" (“{_shown(table['name'])}”)" if table.get("name") else ""
            raise OwlError(f"job {number}{name}: {error.message}", field=error.field) from None
        jobs[job.name] = job
    return tuple(jobs.values())


def _as_typed(text: str) -> str:
    """Without what comes along when it is copied from a web page. Lines keep their numbers."""
    return re.sub(r"(?m)^```\w*$", "", text).replace("\N{NO-BREAK SPACE}", " ")


def parse_scenario(data: bytes, source: str) -> Scenario:
    """`source` names the file in errors."""
    if len(data) > MAX_SCENARIO_BYTES:
        raise OwlError(
            f"{source} is over {MAX_SCENARIO_BYTES // MIB} MiB, the most for a scenario."
        )
    try:
        table = tomllib.loads(_as_typed(decode(data, source)))
    except (ValueError, RecursionError) as error:
        raise OwlError(f"{source} is not valid TOML: {error}.") from None
    try:
        values = _read_table(table, _SCENARIO_KEYS)
        return Scenario(jobs=_read_jobs(values.pop("job")), **values)
    except OwlError as error:
        raise OwlError(f"{source}: {error.message}", field=error.field) from None


def built_in_scenarios() -> dict[str, Scenario]:
    """By name, simplest first. The number in front of a file's name only sets that order."""
    files = sorted(resource("scenarios").glob("*.toml"))
    return {
        file.stem.partition("-")[2]: parse_scenario(file.read_bytes(), file.name) for file in files
    }
