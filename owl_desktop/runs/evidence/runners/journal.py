"""Reads the lines that Owl's hooks write from within pytest, node:test, Jest and Vitest."""

from pathlib import Path

import msgspec

from owl_desktop.core.evidence.results import Status
from owl_desktop.core.record import Record
from owl_desktop.runs.evidence.runners.outcomes import Invocation, Outcome, from_top


class _Test(Record, frozen=True, tag="test"):
    file: str
    names: tuple[str, ...]
    status: Status


class _End(Record, frozen=True, tag="end"):
    """The runner came to its last test."""


_DECODER = msgspec.json.Decoder(_Test | _End)


def read(content: bytes, checkout: Path) -> Invocation:
    outcomes = []
    paths: dict[str, str] = {}
    has_ended = is_damaged = False
    for line in content.splitlines():
        try:
            entry = _DECODER.decode(line)
        except ValueError:
            is_damaged = True
            continue
        if isinstance(entry, _End):
            has_ended = True
            continue
        if entry.file not in paths:
            paths[entry.file] = from_top(entry.file, checkout)
        outcomes.append(Outcome((paths[entry.file], *entry.names), entry.status))
    return Invocation(outcomes, is_partial=is_damaged or not has_ended)
