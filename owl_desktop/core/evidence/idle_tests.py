"""Finds new tests that do no work: no runner collects them, or they cannot fail."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

from owl_desktop.core.evidence.renames import body_of, function_of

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
# These two read a body as its words and signs, with one space between them.
_MAY_FAIL = re.compile(
    r"assert|expect|raises|warns|require|should|must|check|verify|equal|throw|panic|unwrap|error"
    r"|fatal|fail|snapshot|test(?!ing )",
    re.IGNORECASE,
)
_DEFUSED = re.compile(
    r"assert (! )?(\( )?[Tt]rue (?![=,]|is )|or True |expect \( true \)"
    r"|^[^{]*\{ return ;|^[^{]*testing \. T \) \{ return |^\([^)]*\) : return "
    r"|except [\w (),]*: pass |catch (\( \w+ \) )?\{ \}"
)
_ASSERTION = re.compile(r"\bassert|\bexpect\b|\braises\b|\brequire\.|\.(Error|Fatal|Fail)")
_MOST_READ = 200
_WORD = re.compile(r"\w+")


def uncollected(before: str, after: str, reported: Iterable[str]) -> set[str]:
    """The new functions that check something, and that neither a runner nor other code names."""
    known = set(_WORD.findall("\n".join([before, *reported])))
    uses = Counter(_WORD.findall(after))
    names = set()
    for found in _FUNCTION.finditer(after):
        name = found["python"] or found["method"] or found["go"] or found["rust"]
        is_implicit = _IMPLICIT.search(found["above"]) or _IMPLICIT.search(name)
        is_unused = name not in known and (uses[name] == 1 or name.startswith("test_"))
        if is_unused and not is_implicit and _CHECKS.search(found["body"]):
            names.add(name)
    return names


def none_ran(source: str, reported: Iterable[str]) -> bool:
    """Whether it has functions that are named as tests, and no runner reported any of them."""
    names = set(re.findall(r"\b(?:def|func) ([Tt]est\w+)\(", source)) - {"TestMain"}
    return bool(names) and names.isdisjoint(_WORD.findall("\n".join(reported)))


def hollow(tests: Collection[str], source: str) -> set[str]:
    """Those that plainly cannot fail: they check nothing, return at once, or swallow a failure."""
    names = sorted(set(map(function_of, tests)))[:_MOST_READ]
    bodies = {name: " ".join([*words, ""]) for name in names if (words := body_of(name, source))}
    found = {n for n, body in bodies.items() if _DEFUSED.search(body) or not _MAY_FAIL.search(body)}
    return {test for test in tests if function_of(test) in found}


def asserts_as_much(before: str, after: str) -> bool:
    """Whether an edit neither adds an assertion, nor removes or plainly defuses one."""
    old, new = (" ".join(re.findall(r"\w+|\S", text)) for text in (before, after))
    is_defused = len(_DEFUSED.findall(new)) > len(_DEFUSED.findall(old))
    return len(_ASSERTION.findall(before)) == len(_ASSERTION.findall(after)) and not is_defused
