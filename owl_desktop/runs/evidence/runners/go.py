"""Reads the events of `go test -json`, which a shim asks for."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path

import msgspec

from owl_desktop.core.evidence.results import Status
from owl_desktop.core.record import Record
from owl_desktop.runs.evidence.runners.injecting import add_shims
from owl_desktop.runs.evidence.runners.outcomes import Invocation, Outcome
from owl_desktop.system.paths import resource

_STATUSES = {"pass": Status.PASSED, "fail": Status.FAILED, "skip": Status.SKIPPED}
# Before Go 1.24 this line is no event.
_NOT_BUILT = re.compile(r"FAIL\s+(\S+) \[(?:build|setup) failed\]")
# A test program prints one of these lines after its last test, and never after a crash.
_LAST_LINES = ("PASS\n", "FAIL\n")


class _Event(Record, frozen=True, rename="pascal"):
    action: str
    package: str = ""
    test: str = ""
    output: str = ""


def equip(folder: Path, env: dict[str, str]) -> None:
    if shims := add_shims("go", ["go"], folder, env):
        shutil.copyfile(resource("runners", "shims", "go.awk"), shims / "go.awk")


def read(content: bytes) -> Invocation:
    events = list(_events(content))
    results: dict[tuple[str, str], Status] = {}
    for event in events:
        key = (event.package, event.test)
        # With -count, one failure is enough.
        if event.action in _STATUSES and results.get(key) is not Status.FAILED:
            results[key] = _STATUSES[event.action]

    # If a test ends the program with status 0, go gives the package's pass to that test.
    for last in {event.package: event for event in events}.values():
        if last.test and last.action == "pass":
            results.pop((last.package, last.test))

    failed = {key for key, status in results.items() if status is Status.FAILED}
    explained = {package for package, test in failed if test}
    outcomes = [
        Outcome((package, *test.split("/")) if test else (package,), status)
        for (package, test), status in results.items()
        if test or (status is Status.FAILED and package not in explained)
    ]

    started = {(event.package, event.test) for event in events if event.action == "run"}
    finished = {event.package for event in events if event.output in _LAST_LINES}
    actions = {event.action for event in events}
    is_partial = (
        "owl-end" not in actions
        or ("owl-failfast" in actions and bool(failed))
        or any(key not in results or key[0] not in finished for key in started)
    )
    return Invocation(outcomes, is_partial)


def _events(content: bytes) -> Iterator[_Event]:
    for line in content.splitlines():
        try:
            yield msgspec.json.decode(line, type=_Event)
        except ValueError:
            if found := _NOT_BUILT.match(line.decode(errors="replace")):
                yield _Event("fail", found[1])
