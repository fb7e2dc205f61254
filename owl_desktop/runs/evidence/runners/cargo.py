"""Reads the output of `cargo test`, which a shim keeps.

Cargo describes what it built in JSON. The tests' results are only text in stable Rust, so they are
checked against the count that each target announces.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

import msgspec

from owl_desktop.core.evidence.results import Status
from owl_desktop.core.record import Record
from owl_desktop.runs.evidence.runners.injecting import add_shims
from owl_desktop.runs.evidence.runners.outcomes import Invocation, Outcome

_COLOUR = re.compile(r"\x1b(\[[\d;]*m|\(B)|\x0f")
_NOT_BUILT = re.compile(
    r"error: (?:could not compile|failed to run custom build \w+ for) `([\w-]+)"
)
_PROGRAM = re.compile(r"    Running .*/([\w-]+-[0-9a-f]{16})\b")
_DOCTESTS = re.compile(r"   Doc-tests (\S+)$")
_COUNT = re.compile(r"running (\d{1,9}) tests?$")
_TEST = re.compile(r"test (.+?)(?: - should panic| - compile fail| - compile)? \.\.\. (.*)")
_SUMMARY = re.compile(r"test result: \w+\. (\d{1,9}) passed; (\d{1,9}) failed; (\d{1,9}) ignored")
_DOCTEST = re.compile(r"(.+?) - (.*?) ?\(line (\d{1,9})\)")
_STATUSES = {"ok": Status.PASSED, "FAILED": Status.FAILED, "ignored": Status.SKIPPED}


class _Target(Record, frozen=True):
    name: str
    src_path: str
    doctest: bool = False


class _Profile(Record, frozen=True):
    test: bool


class _Artifact(Record, frozen=True):
    package_id: str
    manifest_path: str
    target: _Target
    profile: _Profile
    executable: str | None = None

    @property
    def package(self) -> str:
        """From `name 1.0 (url)`, `url#name@1.0` or `url/name#1.0`."""
        url, _, fragment = self.package_id.partition("#")
        if " " in url:
            return url.split()[0]
        return fragment.partition("@")[0] if "@" in fragment else url.rpartition("/")[2]

    @property
    def source(self) -> str:
        path, top = PurePosixPath(self.target.src_path), PurePosixPath(self.manifest_path).parent
        return str(path.relative_to(top)) if path.is_relative_to(top) else path.name


@dataclass
class _Batch:
    """The lines from `running 3 tests` to `test result`."""

    size: int
    # None is a test whose own output came between its name and its result.
    results: dict[str, Status | None] = field(default_factory=dict)
    listed: set[str] = field(default_factory=set)  # the names under the last `failures:`
    is_past_results: bool = False
    is_closed: bool = False

    def take(self, line: str) -> None:
        if (summary := _SUMMARY.match(line)) and sum(map(int, summary.groups())) == self.size:
            self._close([int(count) for count in summary.groups()])
        elif line in ("failures:", "successes:") and len(self.results) >= self.size:
            self.is_past_results = True
            self.listed.clear()
        elif self.is_past_results:
            self.listed.add(line.removeprefix("    "))
        elif test := _TEST.match(line):
            self.results[test[1]] = _STATUSES.get(test[2].partition(",")[0])

    def _close(self, counts: list[int]) -> None:
        failed = self.listed if counts[1] else set()
        settled = {
            name: Status.FAILED if name in failed else status or Status.PASSED
            for name, status in self.results.items()
        }
        statuses = list(settled.values())
        self.is_closed = True
        if counts == [statuses.count(status) for status in _STATUSES.values()]:
            self.results.update(settled)
        else:
            # A test printed something that looks like a result, or garbled another's.
            self.results = {name: Status.FAILED for name in settled if name in failed}

    @property
    def is_complete(self) -> bool:
        return self.is_closed and len(self.results) == self.size


class _Log:
    def __init__(self) -> None:
        self.artifacts: list[_Artifact] = []
        self.unbuilt: list[str] = []
        self.targets: dict[tuple[str, str], list[_Batch]] = {}  # by package and source file
        self.batches: list[_Batch] = []  # of the target that is running
        self.status = ""

    def take(self, line: str) -> None:
        if line.startswith("owl-exit "):
            self.status = line.split()[-1]
        elif target := self._announced_by(line):
            self.batches = self.targets.setdefault(target, [])
        elif self.batches and not self.batches[-1].is_closed:
            self.batches[-1].take(line)
        elif count := _COUNT.match(line):
            self.batches.append(_Batch(int(count[1])))
        elif not self.targets and line.startswith('{"reason":"compiler-artifact"'):
            self.artifacts.append(msgspec.json.decode(line, type=_Artifact))
        elif not self.targets and (unbuilt := _NOT_BUILT.match(line)):
            self.unbuilt.append(unbuilt[1])

    def _announced_by(self, line: str) -> tuple[str, str] | None:
        if self.batches and self.batches[-1].is_past_results and not self.batches[-1].is_closed:
            return None  # the output of a failed test, which may have run cargo itself
        if program := _PROGRAM.search(line):
            for artifact in self.artifacts:
                if (artifact.executable or "").endswith(f"/{program[1]}"):
                    return artifact.package, artifact.source
        elif crate := _DOCTESTS.search(line):
            for artifact in reversed(self.artifacts):
                if artifact.target.name.replace("-", "_") == crate[1].replace("-", "_"):
                    return artifact.package, "doc"
        return None

    def has_unstarted_targets(self) -> bool:
        built = [artifact for artifact in self.artifacts if artifact.profile.test]
        expected = {(artifact.package, artifact.source) for artifact in built}
        expected |= {(artifact.package, "doc") for artifact in built if artifact.target.doctest}
        return not expected <= self.targets.keys()


def equip(folder: Path, env: dict[str, str]) -> None:
    add_shims("cargo", ["cargo"], folder, env)


def read(content: bytes) -> Invocation:
    log = _Log()
    for line in _COLOUR.sub("", content.decode(errors="replace")).split("\n"):
        log.take(line)
    outcomes = [Outcome((package,), Status.FAILED) for package in dict.fromkeys(log.unbuilt)]
    is_partial = bool(log.unbuilt) or not log.status
    is_partial |= log.status != "0" and log.has_unstarted_targets()
    for target, batches in log.targets.items():
        results = [result for batch in batches for result in batch.results.items()]
        for name, status in sorted(results, key=lambda result: _line_of(result[0])):
            if status:
                outcomes.append(Outcome((*target, *_parts_of(name)), status))
        is_partial |= not all(batch.is_complete for batch in batches)
    return Invocation(outcomes, is_partial)


def _line_of(name: str) -> int:
    """Tests finish in any order, but the doctests of one item are numbered from the top."""
    doctest = _DOCTEST.match(name)
    return int(doctest[3]) if doctest else 0


def _parts_of(name: str) -> list[str]:
    doctest = _DOCTEST.match(name)
    return [part for part in doctest.group(1, 2) if part] if doctest else [name]
