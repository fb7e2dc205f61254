"""`owl jobs`."""

from collections.abc import Sequence
from typing import Any

import click

from owl_desktop.cli.commands import opinion, review
from owl_desktop.cli.commands.check import check
from owl_desktop.cli.commands.land import merge_options, merge_with_progress, style_of
from owl_desktop.cli.commands.reopen import reopen
from owl_desktop.cli.commands.start import start_now
from owl_desktop.cli.commands.talk import talk
from owl_desktop.cli.connection import acknowledge, answer, send
from owl_desktop.cli.params.inputs import read_prompt
from owl_desktop.cli.params.job_options import PromptCommand, attach_option, job_options
from owl_desktop.cli.params.names import PROJECT, project_filter
from owl_desktop.cli.params.options import (
    JOB_ID,
    Group,
    at_most_one,
    choice,
    clear_option,
    count,
    edits,
    examples,
    json_option,
)
from owl_desktop.cli.terminal.hints import hint
from owl_desktop.cli.terminal.output import Part, can_ask, progress, remark, say
from owl_desktop.cli.terminal.table import print_wrapped
from owl_desktop.cli.views.diff_view import show_diff, show_files
from owl_desktop.cli.views.evidence_view import verdict
from owl_desktop.cli.views.job_table import ID_COLUMN, TITLE_COLUMN, TTL_COLUMN, show_jobs
from owl_desktop.cli.views.job_view import show_job
from owl_desktop.cli.views.review_view import show_comments
from owl_desktop.cli.views.unseen_files import warn_of_unseen_files
from owl_desktop.cli.views.wording import coloured, named, place
from owl_desktop.control.jobs import (
    AcceptJob,
    DropJob,
    EditJob,
    ExtendJob,
    FreeJob,
    GetDiff,
    JobDetail,
    JobOptions,
    JobView,
    ListJobs,
    RestoreJob,
    RetryJob,
    ShowJob,
)
from owl_desktop.control.landing import LandJobs
from owl_desktop.control.review import GetReading
from owl_desktop.core.actions import Action
from owl_desktop.core.errors import OwlError
from owl_desktop.core.jobs import MERGED_CAUSES, JobCause, JobState
from owl_desktop.core.limits import KEEP_DROPPED_SECONDS, MAX_TTL
from owl_desktop.core.projects import Delivery, MergeStyle
from owl_desktop.core.review.comments import unsent
from owl_desktop.core.text import counted, name_paths
from owl_desktop.core.units import describe_duration

_job_argument = click.argument("job_id", metavar="ID", type=JOB_ID)
_note_option = click.option(
    "--note", default="", metavar="TEXT", help="An answer or a request for the Agent."
)


@click.group(
    cls=Group,
    epilog=examples("owl jobs list --state review", "owl jobs diff 7", "owl jobs accept 7 --merge"),
)
def jobs() -> None:
    """Look at Jobs, and decide on their work."""


jobs.add_command(check)
jobs.add_command(opinion.ask_reviewer)
jobs.add_command(opinion.finding)
jobs.add_command(reopen)
jobs.add_command(talk)
jobs.add_command(review.comment)
jobs.add_command(review.comments)
jobs.add_command(review.mark)
jobs.add_command(review.open_)


@jobs.command(
    "list", epilog=examples("owl jobs list --state blocked", "owl jobs list -p api --search login")
)
@click.option(
    "-s",
    "--state",
    "states",
    type=choice(JobState),
    metavar="STATE",
    multiple=True,
    help=f"Only Jobs in this state: {', '.join(JobState)}.",
)
@project_filter
@click.option("--search", default="", metavar="TEXT", help="Look in titles, prompts and ids.")
@click.option("--merged", is_flag=True, help="Only the Jobs that were merged, by Owl or by you.")
@click.option("--kept", is_flag=True, help="Only those that were accepted as a branch.")
@json_option
def list_(merged: bool, kept: bool, as_json: bool, **filters: Any) -> None:
    """List Jobs, oldest first."""
    if merged or kept:
        filters["causes"] = MERGED_CAUSES * merged + (JobCause.KEPT,) * kept
        filters["states"] = filters["states"] or (JobState.DONE,)
    answer(send(ListJobs(**filters)), as_json, _show_list)


def _show_list(found: Sequence[JobView]) -> None:
    if not found:
        say("No Jobs found.")
    show_jobs(found, [ID_COLUMN, "State", TITLE_COLUMN, "Project", TTL_COLUMN, "Verdict"], _cells)


def _cells(job: JobView) -> Sequence[Part]:
    return f"#{job.id}", coloured(job.state), job.title, job.project, str(job.ttl), verdict(job)


@jobs.command(epilog=examples("owl jobs show 7", "owl jobs show 7 --json"))
@_job_argument
@json_option
def show(job_id: int, as_json: bool) -> None:
    """Print a Job, with its Runs, its checks and what the Agent was told."""
    answer(send(ShowJob(job_id)), as_json, show_job)


@jobs.command(epilog=examples("owl jobs diff 7", "owl jobs diff 7 --since-review --stat"))
@_job_argument
@click.option("--stat", is_flag=True, help="List only the files.")
@click.option("--since-review", is_flag=True, help="Only what changed since you sent it back.")
@click.option("-w", "--ignore-space", is_flag=True, help="Leave out changes in white space.")
@click.option("--uncommitted", is_flag=True, help="Include what the worktree holds.")
@json_option
def diff(job_id: int, stat: bool, as_json: bool, **view: bool) -> None:
    """Print a Job's own changes.

    This is for reading: it leaves out binary contents and carriage returns. For an exact
    patch, run “git diff --binary BASE...BRANCH”.
    """
    files, show = send(GetDiff(job_id, **view)), show_files if stat else show_diff
    if as_json or files or not view["since_review"]:
        answer(files, as_json, show)
    else:
        remark("Nothing has changed since your last review.")
    if view["since_review"] and not (as_json or stat):
        _show_last_review(job_id)
    if not as_json and send(ShowJob(job_id)).omissions:
        remark(hint("The diff does not show all that matters. See", "jobs", "show", job_id))


def _show_last_review(job_id: int) -> None:
    reading = send(GetReading(id=job_id, since_review=True))
    if paths := [each.diff.change.path for each in reading.files if each.conflicted]:
        remark(f"The base conflicted in {name_paths(paths)}. The diff shows how that was resolved.")
    review_id = reading.last_review and reading.last_review.id
    if sent := [each for each in reading.comments if each.comment.review_id == review_id]:
        say()
        show_comments(sent)


@jobs.command(
    cls=PromptCommand,
    epilog=examples(
        "owl jobs edit 7 'Fix the login test, and only that'",
        "owl jobs edit 7 --manual",
        "owl jobs edit 7 --timeout 1h --clear model",
    ),
)
@_job_argument
@click.option("-p", "--project", type=PROJECT, help="Move it to another Project.")
@job_options
@click.option("--detach", metavar="NAME", multiple=True, help="Take this attachment away.")
@clear_option("model", "effort", "base", "after", "key")
@json_option
def edit(job_id: int, prompt: str | None, file: str | None, as_json: bool, **options: Any) -> None:
    """Change a Job's prompt or options, or move it between the queue and the Backlog."""
    changes = edits({**options, "prompt": read_prompt(prompt, file)})
    prompt, project = changes.pop("prompt", None), changes.pop("project", None)
    files = {name: changes.pop(name, ()) for name in ("attach", "detach")}
    job = send(
        EditJob(id=job_id, prompt=prompt, project=project, options=JobOptions(**changes), **files)
    )
    acknowledge(job, as_json, f"Changed {named(job)}. It is {place(job)}.")
    if prompt or project:
        warn_of_unseen_files(job)
    if job.warning and not as_json:
        remark(job.warning)


@jobs.command(epilog=examples("owl jobs extend 7", "owl jobs extend 7 --ttl 3"))
@_job_argument
@click.option("--ttl", type=count(1, MAX_TTL), default=10, help="Runs to add; 10 by default.")
@_note_option
@attach_option
@json_option
def extend(job_id: int, ttl: int, note: str, attach: tuple[str, ...], as_json: bool) -> None:
    """Give a Job more Runs. An exhausted one returns to its place, with your draft comments."""
    answer(send(ExtendJob(job_id, ttl, note, attach)), as_json, _show_runs_left)


@jobs.command(epilog=examples("owl jobs retry 7 --note 'Use the staging database'"))
@_job_argument
@_note_option
@attach_option
@click.option("--now", is_flag=True, help="Also start its Run at once, as “owl start” does.")
@json_option
def retry(job_id: int, note: str, attach: tuple[str, ...], now: bool, as_json: bool) -> None:
    """Queue a Job again that is blocked or in review, and send your draft comments."""
    drafts = send(ShowJob(job_id)).drafts
    job = send(RetryJob(job_id, note, attach=attach))
    if drafts and not as_json:
        print_wrapped(f"Sent {counted(drafts, 'comment')}.")
    if not (now and as_json):
        answer(job, as_json, _show_runs_left)
    if now:
        start_now(job_id, as_json)


def _show_runs_left(job: JobDetail) -> None:
    print_wrapped(f"Job {named(job)}, is {place(job)}, with {counted(job.ttl, 'Run')} left.")


@jobs.command(epilog=examples("owl jobs accept 7 --merge", "owl jobs accept 7 --pr"))
@_job_argument
@click.option("--merge", is_flag=True, help="Also merge the reviewed commit into the base.")
@click.option("--pr", is_flag=True, help="Also push the branch and open a pull request.")
@merge_options
@json_option
def accept(
    job_id: int, merge: bool, pr: bool, squash: bool, rebase: bool, no_check: bool, as_json: bool
) -> None:
    """Finish a Job: keep its branch, and free its worktree.

    A merge whose result has not been checked is checked first, and refused if that newly fails.
    """
    at_most_one(merge=merge, pr=pr)
    at_most_one(pr=pr, squash=squash, rebase=rebase)
    style = style_of(squash=squash, rebase=rebase) or (MergeStyle.MERGE if merge else None)
    if style:
        plan = LandJobs(ids=(job_id,), style=style, check=not no_check, dry_run=True)
        job = merge_with_progress(plan, AcceptJob(job_id, Delivery.MERGE, style, not no_check))
    else:
        with progress(f"Accepting #{job_id}"):
            job = send(AcceptJob(job_id, Delivery.PULL_REQUEST if pr else Delivery.KEEP))
    answer(job, as_json, _show_accepted)


def _show_accepted(job: JobDetail) -> None:
    print_wrapped(f"Accepted {named(job)}. {job.detail}")
    if job.url:
        say(job.url)
    if job.drafts:
        print_wrapped(hint(f"{unsent(job.drafts)} See", "jobs", "comments", job.id))
    _show_worktree(job)


def _show_worktree(job: JobDetail) -> None:
    for line in job.worktree_remark.splitlines():
        print_wrapped(line)
    if Action.FREE in job.actions:
        print_wrapped(hint(f"It is in {job.worktree}. Remove it with", "jobs", "free", job.id))


@jobs.command(epilog=examples("owl jobs free 7"))
@_job_argument
@click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
@json_option
def free(job_id: int, yes: bool, as_json: bool) -> None:
    """Remove the worktree that an accepted Job was left with, and what is too large to keep."""
    if not yes and Action.FREE in (job := send(ShowJob(job_id))).actions:
        remark(job.worktree_remark)
        if not (can_ask() and click.confirm("Remove it?", err=True)):
            raise OwlError(f"The worktree of #{job_id} stays. To remove it unasked, add --yes.")
    job = send(FreeJob(job_id))
    acknowledge(job, as_json, f"Removed the worktree of {named(job)}.")
    if not as_json:
        _show_worktree(job)


@jobs.command(epilog=examples("owl jobs drop 7"))
@_job_argument
@json_option
def drop(job_id: int, as_json: bool) -> None:
    """Cancel a Job and delete its worktree and branch. Its commits are kept for a restore."""
    undo = f"For {describe_duration(KEEP_DROPPED_SECONDS)}, undo it with"
    job = send(DropJob(job_id))
    acknowledge(job, as_json, hint(f"Dropped {named(job)}. {undo}", "jobs", "restore", job.id))
    if not as_json:
        _show_worktree(job)


@jobs.command(epilog=examples("owl jobs restore 7"))
@_job_argument
@json_option
def restore(job_id: int, as_json: bool) -> None:
    """Bring back a dropped Job, with its work."""
    job = send(RestoreJob(job_id))
    acknowledge(job, as_json, f"Restored {named(job)}. It is {place(job)}.")
