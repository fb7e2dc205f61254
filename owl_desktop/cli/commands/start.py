"""`owl start` and `owl stop`."""

from collections.abc import Callable
from typing import TypeVar

import click

from owl_desktop.cli.connection import acknowledge, answer, client, send
from owl_desktop.cli.params.options import JOB_ID, examples, json_option
from owl_desktop.cli.terminal.hints import hint
from owl_desktop.cli.terminal.output import can_ask, progress, remark
from owl_desktop.cli.terminal.table import print_fields, print_items, print_wrapped
from owl_desktop.cli.views.evidence_view import evidence_items, verdict
from owl_desktop.cli.views.wording import (
    beside_evidence,
    coloured,
    named,
    next_step,
    remedy_of,
    standing,
)
from owl_desktop.control.app import Quit
from owl_desktop.control.jobs import (
    FROZEN_RUN_HOLDS_SLOT,
    AwaitRun,
    JobDetail,
    RunView,
    ShowJob,
    StartJob,
    StopJob,
)
from owl_desktop.core.errors import OwlError
from owl_desktop.core.runs import Outcome
from owl_desktop.core.sentences import first_sentence
from owl_desktop.system.paths import Paths

_Began = TypeVar("_Began")


@click.command(epilog=examples("owl start 7", "owl start 7 --wait && owl jobs diff 7"))
@click.argument("job_id", metavar="ID", type=JOB_ID)
@click.option("-w", "--wait", is_flag=True, help="Wait for the Run. Exits 0 only if it succeeded.")
@click.option("--end-frozen", is_flag=True, help="End a frozen Run that holds the slot.")
@json_option
def start(job_id: int, wait: bool, end_frozen: bool, as_json: bool) -> None:
    """Run a Job now, outside the queue's order. Your input does not freeze it.

    With the app closed, the Job runs here and the command waits for it.
    """
    start_now(job_id, as_json, wait=wait, end_frozen=end_frozen)


def start_now(job_id: int, as_json: bool, *, wait: bool = False, end_frozen: bool = False) -> None:
    if not client().app_is_running() and (result := _run_here(job_id)):
        _conclude(*result, as_json)
        return
    job = _begin(job_id, end_frozen)
    if not wait:
        follow = hint(f"Started {named(job)}. Follow it with", "logs", job.id, "-f")
        acknowledge(job, as_json, follow)
        return
    try:
        _conclude(_await_run(job), job.runs[-1].id, as_json)
    except KeyboardInterrupt:
        remark(hint("The Run goes on in the app. End it with", "stop", job.id))
        raise


def _begin(job_id: int, end_frozen: bool) -> JobDetail:
    try:
        with progress(f"Starting #{job_id}"):
            return send(StartJob(job_id, end_frozen))
    except OwlError as error:
        if error.code != FROZEN_RUN_HOLDS_SLOT or not can_ask():
            raise
        remark(error.message)
        if not click.confirm("End the frozen Run? Its work is kept", err=True):
            raise OwlError(f"#{job_id} was not started.") from None
    return _begin(job_id, end_frozen=True)


def _await_run(job: JobDetail) -> JobDetail:
    with progress(f"Run {job.runs[-1].number} of {named(job)}"):
        return send(AwaitRun(job.id, job.runs[-1].id))


def _run_here(job_id: int) -> tuple[JobDetail, int] | None:
    """The Job after its Run, and the Run's id. None if an app came up meanwhile."""
    began = with_own_app(f"#{job_id}", lambda: _begin(job_id, end_frozen=False), _await_run)
    # Read afresh, since a signal ends the app without waiting for its answers.
    return (send(ShowJob(job_id)), began.runs[-1].id) if began else None


def with_own_app(
    name: str, begin: Callable[[], _Began], wait: Callable[[_Began], object]
) -> _Began | None:
    """Runs an app for one piece of work. Returns `begin`'s reply, or None if another came up."""
    from owl_desktop.app import ALREADY_RUNNING, run_app

    began: list[_Began] = []

    def run_then_quit() -> None:
        began.append(begin())
        wait(began[0])
        send(Quit())

    try:
        run_app(Paths.current(), window="none", serving=False, companion=run_then_quit)
    except OwlError as error:
        if error.code == ALREADY_RUNNING:
            return None
        if not began:
            raise
    if not began:
        raise OwlError(f"Owl was told to quit before {name} started.")
    return began[0]


def _conclude(job: JobDetail, run_id: int, as_json: bool) -> None:
    run = next(run for run in job.runs if run.id == run_id)
    answer(job, as_json, lambda job: _show_ending(job, run))
    if run.outcome is not Outcome.SUCCEEDED:
        how = "failed" if run.outcome is Outcome.FAILED else "was interrupted"
        raise OwlError(f"Run {run.number} of #{job.id} {how}. {first_sentence(run.detail)}")


def _show_ending(job: JobDetail, run: RunView) -> None:
    print_fields(
        [
            ("Job", named(job)),
            (f"Run {run.number}", coloured(run.outcome) if run.outcome else None),
            ("State", coloured(job.state)),
            ("Now", beside_evidence(job)),
            remedy_of(job),
            ("Verdict", verdict(job) if job.verdict else None),
        ]
    )
    print_items(evidence_items(job), indent=2)
    if step := next_step(job, "Next"):
        print_wrapped(step)


@click.command(epilog=examples("owl stop 7"))
@click.argument("job_id", metavar="ID", type=JOB_ID)
@json_option
def stop(job_id: int, as_json: bool) -> None:
    """End a Job's Run, or Owl's check of it. Its work is kept, and so is its place.

    A Job that is queued to mend its reviewer's findings returns to review as it is.
    """
    with progress(f"Stopping #{job_id}"):
        job = send(StopJob(job_id))
    acknowledge(job, as_json, f"Stopped {named(job)}. {standing(job)}")
