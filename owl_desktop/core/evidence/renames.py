"""Tells a test that has a new name from one that is lost."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable
from difflib import SequenceMatcher
from itertools import takewhile

_MOST_PAIRS_COMPARED = 10_000
_SAME_BODY = 0.9
_ALIKE = 0.6
_WORD = re.compile(r"\w+|\S")


def renamed(gone: Collection[str], new: Collection[str], before: str, after: str) -> set[str]:
    """Those of the tests that are `gone` which live on among the `new`.

    `before` and `after` are the text of the files of tests that changed. A new test stands for
    one old test at most, so a fall in their number is always a loss.
    """
    lost, spare = sorted(gone), sorted(new)
    for key in (_leaf, _without_parameters, function_of):
        lost, spare = _unpaired(lost, spare, key, key)
    old_bodies = {name: body_of(name, before) for name in set(map(function_of, lost))}
    new_bodies = {name: body_of(name, after) for name in set(map(function_of, spare)) if lost}
    if len(old_bodies) * len(new_bodies) <= _MOST_PAIRS_COMPARED:
        for name, body in old_bodies.items():
            heirs = [each for each, its in new_bodies.items() if _is_heir(name, body, each, its)]
            lost, spare = _unpaired(lost, spare, _among([name]), _among(heirs))
    # A row of a table has no body of its own, and its name may be made from its values.
    lost, _ = _unpaired(
        lost,
        spare,
        lambda test: test if old_bodies[function_of(test)] else _group(test),
        lambda test: test if new_bodies.get(function_of(test)) else _group(test),
    )
    return set(gone) - set(lost)


def _unpaired(
    lost: list[str],
    spare: list[str],
    old_key: Callable[[str], Hashable],
    new_key: Callable[[str], Hashable],
) -> tuple[list[str], list[str]]:
    """What is left of each list once those with the same key are paired off."""
    waiting: dict[Hashable, list[str]] = defaultdict(list)
    for test in spare:
        waiting[new_key(test)].append(test)
    left = [test for test in lost if not (waiting[old_key(test)] and waiting[old_key(test)].pop())]
    return left, [test for tests in waiting.values() for test in tests]


def _among(functions: list[str]) -> Callable[[str], Hashable]:
    """A key that the tests of these functions share, and no others."""
    return lambda test: function_of(test) in functions or test


def _without_parameters(test: str) -> str:
    place, mark, name = test.partition("::")
    return place + mark + (name.partition("[")[0] or name if name.endswith("]") else name)


def function_of(test: str) -> str:
    return _without_parameters(test).rpartition("::")[2]


def _leaf(test: str) -> str:
    return function_of(test) + test.removeprefix(_without_parameters(test))


def _group(test: str) -> str:
    return _without_parameters(test).rpartition("::")[0]


def body_of(name: str, source: str) -> list[str]:
    """The words after the name, and on the deeper lines below. Empty if it is no function."""
    found = re.search(rf"^([ \t]*).*?(?<!\w){re.escape(name)}(?!\w)(.*\(.*)$", source, re.MULTILINE)
    if not found:
        return []
    deeper = re.compile(rf"{found[1]}([ \t]|\).*[:{{]$)|\s*$")
    below = takewhile(deeper.match, source[found.end() :].splitlines())
    return _WORD.findall("\n".join([found[2], *below]))


def _is_heir(name: str, body: list[str], new_name: str, new_body: list[str]) -> bool:
    if not (body and new_body):
        return False
    blocks = SequenceMatcher(None, body, new_body, autojunk=False).get_matching_blocks()
    kept = sum(block.size for block in blocks) / len(body)
    old, new = (each.lower().removeprefix("test").strip("_") for each in (name, new_name))
    return kept >= _SAME_BODY or (
        kept >= _ALIKE and SequenceMatcher(None, old, new).ratio() > _ALIKE
    )
