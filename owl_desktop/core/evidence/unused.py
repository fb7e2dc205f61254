"""Finds new tests that no runner collects, such as one whose name lacks the prefix."""

import re
from collections import Counter
from collections.abc import Iterable

_FUNCTION = re.compile(
    r"""
    ^ (?P<above> (?: [ ]*@.*\n ){0,9} ) (?P<indent> [ ]* )
    (?: (?<![ ]) (?:async[ ])? def [ ] (?P<python> \w+ ) \(
      | def [ ] (?P<method> \w+ ) \(self\):
      | func [ ] (?P<go> \w+ ) \( \w+ [ ] \*testing\.T \)
      | fn [ ] (?P<rust> \w+ ) \(\) [ ] \{
    )
    (?P<body> .* (?: \n+ (?P=indent) [ \t)] .* )* )
    """,
    re.VERBOSE | re.MULTILINE,
)
_CHECKS = re.compile(r"assert|raises|require\.|\.(Error|Fatal|Run)")
# The runner calls these by itself.
_IMPLICIT = re.compile(
    r"@.*(fixture|hookimpl)|^(_|pytest_|set_?up|tear_?down|main$)", re.IGNORECASE
)
_WORD = re.compile(r"\w+")


def uncollected(before: str, after: str, reported: Iterable[str]) -> set[str]:
    """The new functions that check something, and that neither a runner nor other code names."""
    known = set(_WORD.findall("\n".join([before, *reported])))
    uses = Counter(_WORD.findall(after))
    names = set()
    for found in _FUNCTION.finditer(after):
        name = found["python"] or found["method"] or found["go"] or found["rust"]
        is_implicit = _IMPLICIT.search(found["above"]) or _IMPLICIT.search(name)
        is_unused = name not in known and uses[name] == 1
        if is_unused and not is_implicit and _CHECKS.search(found["body"]):
            names.add(name)
    return names
