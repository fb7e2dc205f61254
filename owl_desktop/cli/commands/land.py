"""`owl land` and `owl rehearse`."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import click
from msgspec.structs import replace

from owl_desktop.cli.commands.start import with_own_app
from owl_desktop.cli.connection import answer, client, send
from owl_desktop.cli.params.names import PROJECT
from owl_desktop.cli.params.options import JOB_ID, at_most_one, examples, json_option, together
from owl_desktop.cli.terminal.hints import remedy_hint
from owl_desktop.cli.terminal.output import progress, remark
from owl_desktop.cli.views.landing_view import show_landing, show_rehearsals
from owl_desktop.control.command import Command, Reply
from owl_desktop.control.jobs import InspectionView
from owl_desktop.control.landing import AwaitRehearsals, LandJobs, RehearseNow, StopLanding
from owl_desktop.core.errors import OwlError
from owl_desktop.core.projects import MergeStyle
from owl_desktop.core.runs import Outcome
from owl_desktop.core.text import first_line, name_jobs

merge_options: Callable[[Callable[..., Any]], Any] = together(
    click.option("--squash", is_flag=True, help="Merge a Job as one commit."),
    click.option("--rebase", is_flag=True, help="Put a Job's commits on top of the base."),
    click.option("--no-check", is_flag=True, help="Do not check the merged result first."),
)


def style_of(*, squash: bool, rebase: bool) -> MergeStyle | None:
    at_most_one(squash=squash, rebase=rebase)
    return MergeStyle.SQUASH if squash else MergeStyle.REBASE if rebase else None


@click.command(epilog=examples("owl land --dry-run", "owl land", "owl land 7 9 --squash"))
@click.argument("job_ids", metavar="[ID]...", type=JOB_ID, nargs=-1)
@click.option("-p", "--project", type=PROJECT, help="Only the ready Jobs of this Project.")
@merge_options
@click.option("-n", "--dry-run", is_flag=True, help="Show the plan, and change nothing.")
@json_option
def land(
    job_ids: tuple[int, ...],
    project: str | None,
    squash: bool,
    rebase: bool,
    no_check: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Merge the Jobs named, or else every ready one, moving each base once.

    A result that was not rehearsed is checked first. Jobs that you name land all or none. Exits 1
    if a Job was chosen and could not land.
    """
    if job_ids and project:
        raise click.UsageError("Name Jobs or a Project, not both.")
    style = style_of(squash=squash, rebase=rebase)
    plan = LandJobs(ids=job_ids, project=project, style=style, check=not no_check, dry_run=True)
    landing = send(plan) if dry_run else merge_with_progress(plan, replace(plan, dry_run=False))
    answer(landing, as_json, show_landing)
    if landing.refused:
        ids = name_jobs([each.id for each in landing.refused])
        raise OwlError(f"{ids} {'cannot' if dry_run else 'did not'} land.")


def merge_with_progress(plan: LandJobs, command: Command[Reply]) -> Reply:
    """Sends a command that merges. `plan` is its dry run, which tells whether checks will run."""
    moves = [move for move in send(plan).moves if move.needs_check] if plan.check else []
    if not moves:
        with progress("Merging"):
            return send(command)
    checking = "; ".join(f"{name_jobs(move.jobs)} on {move.base}" for move in moves)
    remark(f"Checking the result first: {checking}.")
    outcomes: list[Reply | OwlError] = []

    def merge() -> None:
        try:
            with progress("Checking"):
                outcomes.append(send(command))
        except OwlError as error:
            outcomes.append(error)

    # An app of its own answers other commands for as long as the checks take.
    if client().app_is_running() or not with_own_app("the merge", lambda: True, lambda _: merge()):
        try:
            merge()
        except KeyboardInterrupt:
            with suppress(OwlError):
                send(StopLanding())
            raise
    outcome = outcomes[0] if outcomes else OwlError("Owl was told to quit during the checks.")
    if isinstance(outcome, OwlError):
        raise outcome
    return outcome


@click.command(epilog=examples("owl rehearse", "owl rehearse api && owl land"))
@click.argument("project", type=PROJECT, required=False)
@json_option
def rehearse(project: str | None, as_json: bool) -> None:
    """Merge the Jobs in review in Owl's own checkout, and check them together.

    It changes no branch, and spends no TTL. Owl also does this by itself while you are away.
    """
    began = None
    if not client().app_is_running():
        began = with_own_app("the rehearsal", lambda: send(RehearseNow(project)), _await)
    if began is None:
        _await(began := send(RehearseNow(project)))
    rehearsals = send(AwaitRehearsals(tuple(each.id for each in began)))
    answer(rehearsals, as_json, show_rehearsals)
    for each in rehearsals.inspections:
        if each.outcome is not Outcome.SUCCEEDED:
            raise OwlError(f"The rehearsal did not get to its end. {first_line(each.detail)}")


def _await(inspections: tuple[InspectionView, ...]) -> None:
    if inspections and (reason := inspections[0].reason):
        remark(f"The rehearsal starts when it can. {reason.text}.")
        if reason.remedy:
            remark(remedy_hint(reason.remedy))
    ids = tuple(each.id for each in inspections)
    try:
        with progress("Rehearsing"):
            send(AwaitRehearsals(ids))
    except KeyboardInterrupt:
        with suppress(OwlError):
            send(AwaitRehearsals(ids, stop=True))
        raise
