"""Picks the few lines of a failed command's output that say what went wrong."""

import re

from owl_desktop.core.text import printable

_MOST_LINES = 8
_MOST_SHOWN_WHOLE = _MOST_LINES + 1  # the remark on what is left out takes a line too
_LAST_LINES = 2  # most tools sum up there
_LONGEST_LINE_CHARS = 200
# Compiled at first use, since every command imports this module.
_TROUBLE = r"""(?x)
    ^[E>]\s | ^\s*[✕✗●] | \w(Error|Exception)\b | \.\w+:\d+:
    | (?i:\b(fail(s|ed|ure)?|error|panic(ked)?|expected|received|not\ ok)\b)
"""
# The name of a test that passes may well speak of errors.
_SUCCESS = r"^\s*([✓✔]|ok\b|PASS\b|--- PASS|=== RUN)|\bPASSED\b|\.\.\. ok$"
_RULE = r"^[=_⎯─-]{4,} ?| ?[=_⎯─-]{4,}$"


def all_lines(output: str) -> list[str]:
    return [printable(line) for line in output.strip().splitlines()]


def is_long(output: str) -> bool:
    """Whether its excerpt leaves lines out."""
    return len(_tidy_lines(output)) > _MOST_SHOWN_WHOLE


def excerpt_of(output: str) -> list[str]:
    """The first lines that name a failure, and the last lines."""
    lines = _tidy_lines(output)
    if len(lines) <= _MOST_SHOWN_WHOLE:
        return lines
    troubles = [n for n, line in enumerate(lines[:-_LAST_LINES]) if _names_trouble(line)]
    chosen = set(troubles[: _MOST_LINES - _LAST_LINES])
    rest = [n for n in range(len(lines)) if n not in chosen]
    chosen.update(rest[len(chosen) - _MOST_LINES :])
    # No count, since a very long output has lost its middle already.
    return [*(lines[n] for n in sorted(chosen)), "(other lines left out)"]


def _tidy_lines(output: str) -> list[str]:
    return [line for each in all_lines(output) if (line := _tidied(each))]


def _tidied(line: str) -> str:
    """Short, and without the rules that tools draw around their headings."""
    line = line.rstrip()
    if len(line) > _LONGEST_LINE_CHARS:
        line = f"{line[: _LONGEST_LINE_CHARS - 1]}…"
    return re.sub(_RULE, "", line)


def _names_trouble(line: str) -> bool:
    return bool(re.search(_TROUBLE, line)) and not re.search(_SUCCESS, line)
