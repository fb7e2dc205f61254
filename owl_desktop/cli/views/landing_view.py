"""What a rehearsal found, and what a landing did."""

from collections.abc import Sequence
from itertools import groupby

from owl_desktop.cli.terminal.hints import hint
from owl_desktop.cli.terminal.output import bold, dim, say
from owl_desktop.cli.terminal.table import print_remedy, print_wrapped
from owl_desktop.cli.views.job_table import show_decisions
from owl_desktop.control.landing import BaseMove, Landing, LeftJob, Rehearsals
from owl_desktop.core.review.comments import unsent
from owl_desktop.core.text import counted, joined


def show_rehearsals(rehearsals: Rehearsals) -> None:
    if not rehearsals.jobs:
        print_wrapped("No Job with changes is in review, so there is nothing to rehearse.")
        return
    show_decisions(rehearsals.jobs)


def show_landing(landing: Landing) -> None:
    if not (landing.landed or landing.refused):
        print_wrapped("No Job is ready to land.")
    for move in landing.moves:
        print_wrapped(bold(_heading(move)))
        for job in landing.landed:
            if job.id in move.jobs:
                print_wrapped(f"#{job.id} {job.title}", indent=2)
                if job.warning:
                    print_wrapped(f"Warning: {job.warning}", indent=4)
        if move.after:
            print_wrapped(dim(f"{move.base} moved from {move.before[:12]} to {move.after[:12]}."))
    merged = {job_id for move in landing.moves for job_id in move.jobs}
    for job in landing.landed:
        if job.id not in merged:
            print_wrapped(f"#{job.id} {job.title}: {job.text}")
    _show_unsent(landing)
    _show_left("Cannot land" if landing.dry_run else "Did not land", landing.refused)
    _show_left("Left in review", landing.left)


def _show_unsent(landing: Landing) -> None:
    for job in landing.landed:
        if job.drafts:
            print_wrapped(hint(f"#{job.id}: {unsent(job.drafts)} See", "jobs", "comments", job.id))


def _heading(move: BaseMove) -> str:
    verb = "Landed" if move.after else "Would land"
    unchecked = move.needs_check and not move.after
    return joined(
        f"{verb} {counted(len(move.jobs), 'Job')} on {move.base} in {move.project}",
        move.style,
        "not checked together yet" if unchecked else "",
    )


def _show_left(heading: str, jobs: Sequence[LeftJob]) -> None:
    if jobs:
        say()
        print_wrapped(bold(heading))
    for (text, remedy), alike in groupby(jobs, key=lambda job: (job.text, job.remedy)):
        for job in alike:
            print_wrapped(f"#{job.id} {job.title}", indent=2)
        print_wrapped(text, indent=4)
        print_remedy(remedy, indent=4)
