"""Runs a list of stages, stores the result of each, and reuses those that still hold."""

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import msgspec

from owl_desktop.core import digests
from owl_desktop.core.errors import OwlError
from owl_desktop.core.runs import Ending, StageResult, with_result
from owl_desktop.git.changes import as_text
from owl_desktop.runs.orders import Reporter, StageFinished

State = TypeVar("State")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Stage(Generic[State, Result]):
    """One step of a Run. `State` is what the stages of one list share."""

    name: str  # it is stored, so it never changes
    result_type: type[Result]
    run: Callable[[State], Result]
    applies: Callable[[State], bool] = lambda state: True
    # All that the result depends on, or `None` if it cannot be reused.
    inputs: Callable[[State], tuple[object, ...] | None] = lambda state: None
    # An Ending stops the list at this stage.
    judge: Callable[[State, Result], Ending | None] = lambda state, result: None
    # The next stage waits until the result is on the disk, so that a crash cannot lose it.
    durable: bool = False

    def result_in(self, results: Iterable[StageResult]) -> Result | None:
        found = next((each for each in results if each.stage == self.name), None)
        return msgspec.json.decode(found.value, type=self.result_type) if found else None


class Pipeline:
    def __init__(self, reporter: Reporter, earlier: Sequence[StageResult]) -> None:
        """`earlier` has the results of the Run that this one resumes."""
        self.finished: list[StageResult] = []
        self._reporter = reporter
        self._earlier = earlier
        self._results: dict[str, Any] = {}

    def result(self, stage: Stage[Any, Result]) -> Result:
        """The result of an earlier stage of the list."""
        result: Result = self._results[stage.name]
        return result

    def has_result(self, stage: Stage[Any, Any]) -> bool:
        return stage.name in self._results

    def run(self, stages: Iterable[Stage[State, Any]], state: State) -> Ending | None:
        """Returns the Ending of the first stage that gives one."""
        for stage in stages:
            if stage.applies(state) and (ending := self._run(stage, state)):
                return ending
        return None

    def _run(self, stage: Stage[State, Result], state: State) -> Ending | None:
        inputs = stage.inputs(state)
        digest = _digest(inputs or ())
        same = [each for each in self._earlier if inputs is not None and each.inputs == digest]
        result = stage.result_in(same)
        if result is None:
            result = stage.run(state)
            digest = _digest(stage.inputs(state) or ())  # it may have run an earlier stage again
        self._results[stage.name] = result
        if ending := stage.judge(state, result):
            return ending
        self._store(StageResult(stage.name, digest, _encoded(result)), stage.durable)
        return None

    def _store(self, result: StageResult, durable: bool) -> None:
        self.finished = list(with_result(tuple(self.finished), result))
        with suppress(OwlError):  # it still travels with the Run's Ending
            (self._reporter.record if durable else self._reporter.tell)(StageFinished(result))


def _digest(inputs: tuple[object, ...]) -> str:
    return digests.digest(*inputs) if inputs else ""


def _encoded(result: object) -> str:
    """A file's name may hold bytes that are not text. They are replaced."""
    return as_text(json.dumps(msgspec.to_builtins(result), ensure_ascii=False))
