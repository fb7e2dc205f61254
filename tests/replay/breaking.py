"""Ways to break a commit's code. Each gives a description, and the new code of some files."""

import random
import re
from difflib import SequenceMatcher

_MUTATIONS = [
    (r" ==(=?) ", r" !=\1 "),
    (r" !=(=?) ", r" ==\1 "),
    (r" && ", " || "),
    (r" \|\| ", " && "),
    (r"\b(if .*) and ", r"\1 or "),
    (r"\bif not ", "if "),
    (r"\bif (\(?)!", r"if \1"),
    (r"\bif (?!not )(.*):$", r"if not (\1):"),
    (r"\bif \((.*)\) \{$", r"if (!(\1)) {"),
    (r"\b(if .*) >=? ", r"\1 < "),
    (r"\b(if .*) <=? ", r"\1 > "),
    (r" \+ 1\b", " + 2"),
    (r"\breturn ([Tt])rue\b", lambda found: "return " + ("False" if found[1] == "T" else "false")),
]
# Comments would change nothing, and loops might never end.
_LEFT_ALONE = r"\s*(#|//|/?\*|while\b|for\b)"


def _hunks(old, new):
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    return [each[1:] for each in matcher.get_opcodes() if each[0] != "equal"]


def mutations(commit):
    """Changes one line of a file that the commit touches, in an order that its id fixes.

    Lines of the change take turns with other lines, which older tests are more likely to cover.
    """
    inside, outside = [], []
    for path, (old, new) in commit.code.items():
        lines = new.splitlines(keepends=True)
        hunks = _hunks(old.splitlines(keepends=True), lines)
        changed = {at for *_, start, end in hunks for at in range(start, end)}
        for at, line in enumerate(lines):
            mutated = (re.sub(*mutation, line, count=1) for mutation in _MUTATIONS)
            other = next((each for each in mutated if each != line), None)
            if other and not re.match(_LEFT_ALONE, line):
                (inside if at in changed else outside).append((path, lines, at, other))
    chance = random.Random(commit.id)
    chance.shuffle(inside)
    chance.shuffle(outside)
    while inside or outside:
        for group in filter(None, (inside, outside)):
            path, lines, at, other = group.pop()
            yield f"mutate {path}:{at + 1}", {path: "".join([*lines[:at], other, *lines[at + 1 :]])}


def reversions(commit):
    """Leaves out one hunk of the change to the code, the largest first."""
    if not commit.changes_tests:
        return
    found = []
    for path, texts in commit.code.items():
        old, new = (text.splitlines(keepends=True) for text in texts)
        for old_start, old_end, start, end in _hunks(old, new) if old and new else ():
            code = "".join([*new[:start], *old[old_start:old_end], *new[end:]])
            found.append((start - end, f"revert {path}:{start + 1}", {path: code}))
    for _, description, files in sorted(found, key=lambda each: each[:2]):
        yield description, files
