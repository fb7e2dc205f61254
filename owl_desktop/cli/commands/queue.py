"""`owl queue`."""

from collections.abc import Sequence

import click

from owl_desktop.cli.commands.jobs import drop
from owl_desktop.cli.connection import acknowledge, answer, send
from owl_desktop.cli.params.options import JOB_ID, Group, count, examples, json_option
from owl_desktop.cli.terminal.hints import hint
from owl_desktop.cli.terminal.table import Column, print_wrapped
from owl_desktop.cli.views.job_table import ID_COLUMN, TITLE_COLUMN, TTL_COLUMN, show_jobs
from owl_desktop.cli.views.wording import named, place
from owl_desktop.control.jobs import JobView, ListQueue, ReorderJob
from owl_desktop.core.limits import MAX_UNFINISHED_JOBS


@click.group(
    cls=Group, epilog=examples("owl queue list", "owl queue reorder 7 1", "owl queue remove 7")
)
def queue() -> None:
    """See and change the order in which Jobs start."""


@queue.command("list", epilog=examples("owl queue list", "owl queue list --json"))
@json_option
def list_(as_json: bool) -> None:
    """List the Jobs that hold a position, and why each waits."""
    answer(send(ListQueue()), as_json, _show)


def _show(jobs: Sequence[JobView]) -> None:
    if not jobs:
        print_wrapped(hint("The queue is empty. Add a Job with", "add", "PROMPT"))
    show_jobs(
        jobs,
        [Column("Pos", right=True), ID_COLUMN, TITLE_COLUMN, "Project", TTL_COLUMN],
        lambda job: (str(job.position), f"#{job.id}", job.title, job.project, str(job.ttl)),
    )


@queue.command(
    epilog=examples("owl queue reorder 7 1"),
    context_settings={"ignore_unknown_options": True},  # so that -1 is a position, if a bad one
)
@click.argument("job_id", metavar="ID", type=JOB_ID)
@click.argument("position", type=count(1, MAX_UNFINISHED_JOBS))
@json_option
def reorder(job_id: int, position: int, as_json: bool) -> None:
    """Move a Job to a position, counted from 1."""
    job = send(ReorderJob(job_id, position))
    acknowledge(job, as_json, f"Job {named(job)}, is now {place(job)}.")


queue.add_command(
    click.Command(
        "remove",
        callback=drop.callback,
        params=drop.params,
        help="Cancel a Job, as “owl jobs drop” does.",
        epilog=examples("owl queue remove 7"),
    )
)
