"""`owl status`."""

from collections.abc import Iterator, Sequence

import click

from owl_desktop.cli.connection import answer, send
from owl_desktop.cli.params.options import examples, json_option
from owl_desktop.cli.terminal.hints import hint
from owl_desktop.cli.terminal.output import Part, Styled, bold, dim, is_terminal, say
from owl_desktop.cli.terminal.table import (
    Column,
    print_remedy,
    print_table,
    print_wrapped,
)
from owl_desktop.cli.views.account_view import show_accounts
from owl_desktop.cli.views.job_table import show_decisions, with_reasons_below
from owl_desktop.cli.views.wording import shift_span
from owl_desktop.control.app import GetStatus, Status
from owl_desktop.control.jobs import JobView
from owl_desktop.core.jobs import AWAITING_DECISION, JobState
from owl_desktop.core.text import joined

_SHOWN_ON_A_TERMINAL = 20
_ACTIVITY_COLOURS = {"working": "green", "frozen": "cyan", "paused": "yellow"}
_PRESENCE = {True: "machine idle", False: "machine in use", None: "idleness unknown"}


@click.command(epilog=examples("owl status", "owl status --json | jq '.jobs[].reason.text'"))
@click.option("-a", "--all", "everything", is_flag=True, help="Show every Job on a terminal too.")
@json_option
def status(everything: bool, as_json: bool) -> None:
    """Say what Owl is doing, why each Job waits, and what needs you.

    On a terminal it shows the first 20 Jobs of each kind.
    """
    limit = _SHOWN_ON_A_TERMINAL if is_terminal() and not (everything or as_json) else None
    answer(send(GetStatus(limit)), as_json, show_status)


def show_status(status: Status) -> None:
    print_wrapped(Styled(status.headline, _ACTIVITY_COLOURS.get(status.activity), bold=True))
    print_remedy(status.remedy)
    print_wrapped(dim(joined(*_conditions(status))))
    for problem in status.problems:
        print_wrapped(Styled(problem, "red"))

    active = [job for job in status.jobs if job.state is JobState.ACTIVE]
    pending = [job for job in status.jobs if job.state is JobState.PENDING]
    waiting = [job for job in pending if not job.manual]
    queued = status.counts.get(JobState.PENDING, 0) - status.backlog
    _show_jobs("Running", active, status.counts.get(JobState.ACTIVE, 0))
    _show_jobs("Waiting", waiting, queued)
    _mention_focus(waiting)
    _show_jobs("Backlog", [job for job in pending if job.manual], status.backlog)

    _heading("Accounts")
    show_accounts(status.accounts, indent=2)

    if undecided := [job for job in status.jobs if job.state in AWAITING_DECISION]:
        total = sum(status.counts.get(state, 0) for state in AWAITING_DECISION)
        _heading("Needs your decision", total)
        show_decisions(undecided)
        _mention_rest(total - len(undecided))


def _conditions(status: Status) -> Iterator[str]:
    yield "App running" if status.running else "App closed"
    yield _PRESENCE[status.idle]
    yield "on mains power" if status.on_power else "on battery"
    yield from map(shift_span, status.shifts)


def _heading(title: str, total: int = 0) -> None:
    say("\n", bold(title), dim(f" ({total:,})" if total else ""))


def _mention_rest(hidden: int) -> None:
    if hidden > 0:
        print_wrapped(hint(f"… and {hidden:,} more", "status", "--all"), indent=2)


def _show_jobs(title: str, jobs: Sequence[JobView], total: int) -> None:
    if not jobs:
        return
    _heading(title, total)
    columns = [Column(right=True), Column(right=True), Column(elastic=True), Column(), Column()]
    print_table(columns, with_reasons_below(jobs, _cells), indent=2)
    _mention_rest(total - len(jobs))


def _cells(job: JobView) -> Sequence[Part]:
    position = dim(f"{job.position}." if job.position else "")
    project = f"{job.project} (Focus)" if job.focus else job.project
    return position, bold(f"#{job.id}"), job.title, project, dim(f"TTL {job.ttl}")


def _mention_focus(waiting: Sequence[JobView]) -> None:
    """Positions do not show Focus, so this says where it changes what starts first."""
    overtaken = next((job for job in waiting if not job.focus), None)
    if overtaken is None:
        return
    if ahead := [job for job in waiting[waiting.index(overtaken) :] if job.focus]:
        ids = ", ".join(f"#{job.id}" for job in ahead[:_SHOWN_ON_A_TERMINAL])
        rest = " and others" if len(ahead) > _SHOWN_ON_A_TERMINAL else ""
        print_wrapped(f"Focus puts {ids}{rest} ahead of #{overtaken.id}.", indent=2)
