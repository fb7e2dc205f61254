"""Learns the result of each test that a check runs, from the test runners themselves."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from owl_desktop.core.evidence.results import Report
from owl_desktop.runs.evidence.runners import cargo, go, journal, node, pytest, scripts
from owl_desktop.runs.evidence.runners.junit import JUnitReports
from owl_desktop.runs.evidence.runners.outcomes import Invocation, combine, read_limited

_log = logging.getLogger(__name__)
# What Owl injects does nothing without this variable. A runner that reports takes it out of its
# tests' environment, so a runner that a test starts reports nothing.
_VARIABLE = "OWL_RESULTS"
_READERS: dict[str, Callable[[bytes, Path], Invocation]] = {
    ".jsonl": journal.read,
    ".go": lambda content, _: go.read(content),
    ".cargo": lambda content, _: cargo.read(content),
}


class Recorder:
    """Records the tests of one check.

    `folder` is empty, outside the checkout, and writable by the check, which starts in `start`.
    """

    def __init__(
        self, folder: Path, checkout: Path, start: Path, junit: Sequence[str] = ()
    ) -> None:
        self._folder = folder.absolute()
        self._results = self._folder / "results"
        self._checkout = checkout.resolve()
        self._start = start
        self._junit = JUnitReports(self._checkout, start, junit)

    def equip(self, env: Mapping[str, str], command: str = "") -> dict[str, str]:
        """Writes what the runners load, and returns the check's environment."""
        self._results.mkdir(parents=True, exist_ok=True)
        equipped = {**env, _VARIABLE: str(self._results)}
        text = scripts.text_of(command, self._start)
        pytest.equip(self._folder, equipped, text)
        node.equip(self._folder, equipped, text)
        go.equip(self._folder, equipped)
        cargo.equip(self._folder, equipped)
        return equipped

    def read(self) -> Report | None:
        """What the runners reported, or None if that is no test at all."""
        return combine(self._invocations(), self._checkout)

    def _invocations(self) -> Iterator[Invocation]:
        for file in sorted(self._results.glob("*"), key=_written_at):
            try:
                if reader := _READERS.get(file.suffix):
                    yield reader(read_limited(file), self._checkout)
            except (OSError, ValueError) as error:
                _log.warning("Could not read a test runner's results: %s", error)
                yield Invocation([], is_partial=True)
        yield self._junit.read()


def _written_at(file: Path) -> int:
    try:
        return file.stat().st_mtime_ns
    except OSError:
        return 0
