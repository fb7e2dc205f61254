"""A pull request's description: the Agent's summary, then Owl's verdict and evidence."""

import re
from collections.abc import Iterator

from owl_desktop.core.evidence.verdict import verdict_of, word_findings
from owl_desktop.core.text import first_line, printable
from owl_desktop.core.work import Changes
from owl_desktop.runs.execution.briefing import fenced
from owl_desktop.runs.pull_requests.templates import fill
from owl_desktop.runs.workshop import Work

_MOST_BYTES = 65_000  # GitHub refuses more than 65,536 characters
_SUMMARY_CHARS = 8000
_FAILURE_CHARS = 2000
_CLOSED_CODE = re.compile(r"^```\w*\n[^`]*^```$|`[^`\n]+`", re.MULTILINE)
_OPENS_A_BLOCK = re.compile(r"```|~~~|<[A-Za-z!?]")


def describe(
    work: Work, changes: Changes, *, unchecked: str | None = None, template: str = ""
) -> str:
    """`unchecked` is the pushed commit, if its files are not those that were checked."""
    summary = _summary(printable(work.summary).strip() or work.title)
    room = _MOST_BYTES - len((summary + template).encode())
    evidence = ""
    for part in map(printable, _evidence(work, changes, unchecked)):
        if len((evidence + part).encode()) > room:  # half a part may be live markup
            evidence += "\nThe rest is too long to show."
            break
        evidence += f"{part}\n"
    return fill(template, printable(summary), evidence)


def _evidence(work: Work, changes: Changes, unchecked: str | None) -> Iterator[str]:
    if unchecked:
        yield (
            f"**The pushed commit, {unchecked[:12]}, is not the one that was checked.** It has the "
            "same change on another foundation. What follows is about the one that was checked."
        )
    evidence = word_findings(work.findings, work.workspace.base, _code)
    naming_jobs = {each.code for each in work.findings if each.jobs}
    if verdict := verdict_of(evidence):
        yield f"\n## Owl's verdict: {verdict}\n"
    for each in evidence:  # the host would take a Job's #7 for its own issue 7
        text = _code(each.text.replace("`", "")) if each.code in naming_jobs else each.text
        yield f"- **{each.level.capitalize()}:** {text}"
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
