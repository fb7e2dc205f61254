"""`owl doctor` and `owl gc`."""

from collections.abc import Sequence

import click

from owl_desktop.cli.connection import acknowledge, answer, send
from owl_desktop.cli.params.options import examples, json_option
from owl_desktop.cli.terminal.hints import remedy_hint
from owl_desktop.cli.terminal.output import Styled, bold, progress
from owl_desktop.cli.terminal.table import (
    Column,
    Note,
    Row,
    print_table,
)
from owl_desktop.control.app import CollectGarbage, Finding, RunDoctor
from owl_desktop.core.errors import OwlError
from owl_desktop.core.text import counted

_COLOURS = {"ok": "green", "warning": "yellow", "problem": "red"}


@click.command(epilog=examples("owl doctor"))
@json_option
def doctor(as_json: bool) -> None:
    """Check what Owl needs from this machine, and say how to mend it.

    It exits 1 if it finds a problem; a warning is not one.
    """
    with progress("Looking at git, the Agents and the desktop"):
        findings = send(RunDoctor())
    answer(findings, as_json, _show_findings)
    if problems := [finding.subject for finding in findings if finding.level == "problem"]:
        raise OwlError(f"Found {counted(len(problems), 'problem')}: {', '.join(problems)}.")


def _show_findings(findings: Sequence[Finding]) -> None:
    rows: list[Row] = []
    for each in findings:
        rows.append((Styled(each.level, _COLOURS[each.level]), bold(each.subject), each.text))
        if each.remedy:
            rows.append(Note(remedy_hint(each.remedy)))
    print_table([Column(), Column(), Column(wrap=True)], rows)


@click.command(epilog=examples("owl gc", "owl gc --branches"))
@click.option("--branches", is_flag=True, help="Also delete Owl's branches that are merged.")
@json_option
def gc(branches: bool, as_json: bool) -> None:
    """Free the disk space that finished Jobs no longer need."""
    with progress("Clearing up after finished Jobs"):
        collected = send(CollectGarbage(branches))
    acknowledge(collected, as_json, collected.summary)
    if collected.problems:
        raise OwlError("\n  ".join(["Some of it could not be removed:", *collected.problems]))
