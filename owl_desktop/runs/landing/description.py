"""A pull request's description: the Agent's summary, then Owl's verdict and evidence."""

import re
from collections.abc import Iterator

from owl_desktop.core.evidence.verdict import verdict_of, word_findings
from owl_desktop.core.text import first_line, printable
from owl_desktop.core.work import Changes
from owl_desktop.runs.execution.briefing import fenced
from owl_desktop.runs.workshop import Work

_MOST_BYTES = 65_000  # GitHub refuses more than 65,536 characters
_SUMMARY_CHARS = 8000
_FAILURE_CHARS = 2000
_CLOSED_CODE = re.compile(r"^```\w*\n[^`]*^```$|`[^`\n]+`", re.MULTILINE)
_OPENS_A_BLOCK = re.compile(r"```|~~~|<[A-Za-z!?]")


def describe(work: Work, changes: Changes) -> str:
    """Ends before the first part that does not fit, since half a part may be live markup."""
    text = ""
    for part in map(printable, _parts(work, changes)):
        if len((text + part).encode()) > _MOST_BYTES:
            return f"{text}\nThe rest is too long to show.\n"
        text += f"{part}\n"
    return text


def _parts(work: Work, changes: Changes) -> Iterator[str]:
    yield _summary(printable(work.summary).strip() or work.title)
    evidence = word_findings(work.findings, work.workspace.base, _code)
    if verdict := verdict_of(evidence):
        yield f"\n## Owl's verdict: {verdict}\n"
    yield from (f"- **{each.level.capitalize()}:** {each.text}" for each in evidence)
    if work.checks:
        yield f"\n## Checks on {changes.head[:12]}\n"
    for check in work.checks:
        yield f"- {'Passed' if check.passed else 'Failed'}: {_code(first_line(check.command))}"
    for check in work.checks:
        if not check.passed:
            yield "\n" + fenced(printable(check.output[-_FAILURE_CHARS:]))


def _summary(text: str) -> str:
    """It is Markdown, unless an open fence or HTML in it could hide the evidence below."""
    if len(text) > _SUMMARY_CHARS:
        text = text[:_SUMMARY_CHARS] + "…"
    return fenced(text) if _OPENS_A_BLOCK.search(_CLOSED_CODE.sub("", text)) else text


def _code(line: str) -> str:
    """A code span, in which no mention, reference, link or HTML takes effect."""
    ticks = "`" * max([2, *(len(run) + 1 for run in re.findall("`+", line))])
    return f"{ticks} {line} {ticks}"
