"""A Job's verdict and evidence. A word or a mark says whatever a colour does."""

from collections.abc import Iterator

from owl_desktop.cli.terminal.output import Styled, bold, say
from owl_desktop.cli.terminal.table import Item, print_items
from owl_desktop.control.jobs import JobDetail, JobView
from owl_desktop.core.evidence.verdict import MARKS, Level, Verdict, in_full

_VERDICT_COLOURS = {Verdict.READY: "green", Verdict.CAUTION: "yellow", Verdict.FAILED: "red"}
_LEVEL_COLOURS = {Level.GOOD: "green", Level.CAUTION: "yellow", Level.BAD: "red"}


def verdict(job: JobView) -> Styled:
    if job.verdict is None:
        return Styled("")
    return Styled(job.verdict.value, _VERDICT_COLOURS[job.verdict], bold=True)


def evidence_items(job: JobView) -> Iterator[Item]:
    """Good news keeps to one line, so that the rest stands out."""
    for each in job.evidence:
        yield Item(_mark(each.level), each.text, one_line=each.level is Level.GOOD)


def show_evidence(job: JobDetail) -> None:
    """With every stored name, one to a line."""
    if job.findings:
        say("\n", bold("Evidence"))
    for level, claim, lines in in_full(job.findings, job.base):
        print_items([Item(_mark(level), claim)], indent=2)
        print_items([Item(Styled("│", dim=True), line) for line in lines], indent=4)


def _mark(level: Level) -> Styled:
    return Styled(MARKS[level], _LEVEL_COLOURS.get(level), bold=True)
