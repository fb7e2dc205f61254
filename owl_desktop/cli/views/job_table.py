"""Jobs in rows, each with why it is where it is."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from owl_desktop.cli.terminal.hints import hint, remedy_hint
from owl_desktop.cli.terminal.output import Part, bold, dim, terminal_width
from owl_desktop.cli.terminal.table import Column, Note, Row, print_table, print_wrapped
from owl_desktop.cli.views.evidence_view import evidence_items, verdict
from owl_desktop.cli.views.wording import beside_evidence, coloured, next_step, remedy_of, standing
from owl_desktop.control.jobs import JobView
from owl_desktop.core.evidence.verdict import Verdict
from owl_desktop.core.jobs import JobState
from owl_desktop.core.text import joined

ID_COLUMN = Column("Job", right=True)
TITLE_COLUMN = Column("Title", elastic=True)
TTL_COLUMN = Column("TTL", right=True)

_ROOM_FOR_A_COLUMN_OF_REASONS = 140

Cells = Callable[[JobView], Sequence[Part]]


def show_jobs(jobs: Sequence[JobView], columns: Sequence[Column | str], cells: Cells) -> None:
    """One line to a Job, unless the terminal is too narrow for that to say why."""
    width = terminal_width()
    if width is None:  # nothing is folded, so a remedy can stay on its Job's line
        rows = [(*cells(job), _with_remedy(job)) for job in jobs]
        print_table([*columns, "Now"], rows)
    elif width >= _ROOM_FOR_A_COLUMN_OF_REASONS:
        print_table([*columns, Column("Now", wrap=True)], _with_reasons_beside(jobs, cells))
    else:
        print_table(columns, with_reasons_below(jobs, cells))


def _with_remedy(job: JobView) -> str:
    remedy = remedy_of(job)
    return joined(standing(job), remedy and str(remedy))


def _with_reasons_beside(jobs: Sequence[JobView], cells: Cells) -> Iterator[Row]:
    for remedy, neighbours in groupby(jobs, key=remedy_of):
        yield from ((*cells(job), standing(job)) for job in neighbours)
        if remedy:
            yield Note(remedy_hint(remedy))


def with_reasons_below(jobs: Sequence[JobView], cells: Cells) -> Iterator[Row]:
    """Neighbours that wait for the same thing share one line, and the first one's remedy."""
    for why, group in groupby(jobs, key=standing):
        neighbours = list(group)
        rows = [cells(job) for job in neighbours]
        yield from rows
        if why:
            yield Note(dim(f"↳ these {len(rows):,}: {why}" if len(rows) > 1 else f"↳ {why}"))
        if remedy := remedy_of(neighbours[0]):
            yield Note(remedy_hint(remedy))


def show_decisions(jobs: Sequence[JobView]) -> None:
    """Jobs whose work has stopped, each with the command that decides on it."""
    columns = [Column(right=True), Column(), Column(elastic=True), Column(), Column()]
    print_table(columns, [row for job in jobs for row in _decision(job)], indent=2)
    ready = [job for job in jobs if job.verdict is Verdict.READY and job.state is JobState.REVIEW]
    if len(ready) > 1:
        print_wrapped(hint("Merge all that are ready with", "land"), indent=2)


def _decision(job: JobView) -> Iterator[Row]:
    yield bold(f"#{job.id}"), coloured(job.state), job.title, job.project, verdict(job)
    yield Note(dim(beside_evidence(job)))
    yield from evidence_items(job)
    if job.opinion:
        yield Note(dim(f"Second opinion: {job.opinion.summary}"))
    if step := next_step(job):
        yield Note(step)
