"""Jobs in rows, each with why it is where it is."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from owl_desktop.cli.terminal.output import Part, Styled, bold, dim, terminal_width
from owl_desktop.cli.terminal.table import Column, Note, Row, print_table
from owl_desktop.cli.views.wording import coloured, next_step, standing
from owl_desktop.control.jobs import JobView

ID_COLUMN = Column("Job", right=True)
TITLE_COLUMN = Column("Title", elastic=True)
TTL_COLUMN = Column("TTL", right=True)

_ROOM_FOR_A_COLUMN_OF_REASONS = 140

Cells = Callable[[JobView], Sequence[Part]]


def show_jobs(jobs: Sequence[JobView], columns: Sequence[Column | str], cells: Cells) -> None:
    """One line to a Job, unless the terminal is too narrow for that to say why."""
    width = terminal_width()
    if width is None or width >= _ROOM_FOR_A_COLUMN_OF_REASONS:
        rows = [(*cells(job), standing(job)) for job in jobs]
        print_table([*columns, Column("Now", wrap=True)], rows)
    else:
        print_table(columns, with_reasons_below(jobs, cells))


def with_reasons_below(jobs: Sequence[JobView], cells: Cells) -> Iterator[Row]:
    """Neighbours that wait for the same thing share one line that says so."""
    for why, neighbours in groupby(jobs, key=standing):
        rows = [cells(job) for job in neighbours]
        yield from rows
        if why:
            yield Note(dim(f"↳ these {len(rows):,}: {why}" if len(rows) > 1 else f"↳ {why}"))


def show_decisions(jobs: Sequence[JobView]) -> None:
    """Jobs whose work has stopped, each with the command that decides on it."""
    columns = [Column(right=True), Column(), Column(elastic=True), Column()]
    print_table(columns, [row for job in jobs for row in _decision(job)], indent=2)


def _decision(job: JobView) -> Iterator[Row]:
    yield bold(f"#{job.id}"), coloured(job.state), job.title, job.project
    yield Note(dim(standing(job)))
    yield Note(Styled(next_step(job), "cyan"))
