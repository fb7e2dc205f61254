"""`owl report`."""

import click

from owl_desktop.cli.connection import answer, send
from owl_desktop.cli.params.options import DURATION, examples, json_option
from owl_desktop.cli.terminal.output import Part, bold, dim, say
from owl_desktop.cli.terminal.table import Column, print_fields, print_table, print_wrapped
from owl_desktop.cli.views.job_table import show_decisions
from owl_desktop.cli.views.wording import when
from owl_desktop.control.app import AccountUse, GetReport, Report, ReviewUse
from owl_desktop.core.text import counted, joined
from owl_desktop.core.units import describe_duration


@click.command(epilog=examples("owl report", "owl report --since 3d"))
@click.option("--since", type=DURATION, default="12h", help="How far back; 12h by default.")
@json_option
def report(since: float, as_json: bool) -> None:
    """Say what happened while you were away."""
    answer(send(GetReport(since)), as_json, _show)


def _show(report: Report) -> None:
    print_wrapped(bold(f"Since {when(report.since)}: {report.headline}"))
    if jobs := (
        *report.review,
        *report.sent_back,
        *report.blocked,
        *report.exhausted,
        *report.done,
    ):
        say()
        show_decisions(jobs)
    say()
    runs = ", ".join(f"{number:,} {outcome}" for outcome, number in report.runs.items() if number)
    print_fields(
        [
            ("Runs", runs or "none"),
            ("Now", report.waiting_because),
            report.remedy,
            ("Time lost", ", ".join(lost.text for lost in report.lost_time)),
        ]
    )
    if report.accounts:
        say()
    rows: list[tuple[Part, Part]] = []
    for use in report.accounts:
        runs = counted(use.runs, "Run") if use.runs else ""
        rows.append((bold(use.account), dim(joined(runs, _describe_use(use)))))
        for part in [each for each in report.reviewing if each.account == use.account]:
            rows.append(("", dim(joined(f"Of that, {part.work}", _describe_use(part)))))
    print_table([Column(), Column(wrap=True)], rows)


def _describe_use(use: AccountUse | ReviewUse) -> str:
    return joined(
        f"{describe_duration(use.worked_seconds)} of work",
        f"{use.five_hour_percent:.0f} points of five-hour windows" if use.five_hour_percent else "",
        f"{use.weekly_percent:.0f}% of the week" if use.weekly_percent else "",
        f"${use.usd:.2f}" if use.usd else "",
    )
