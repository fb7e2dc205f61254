"""Jobs whose work has stopped, each with its cause and the command that decides on it."""

from collections.abc import Iterator, Sequence

from owl_desktop.cli.output import Styled, bold, dim
from owl_desktop.cli.table import Column, Note, Row, print_table
from owl_desktop.cli.wording import coloured, next_step, standing
from owl_desktop.control.jobs import JobView


def show_decisions(jobs: Sequence[JobView]) -> None:
    columns = [Column(right=True), Column(), Column(elastic=True), Column()]
    print_table(columns, [row for job in jobs for row in _rows(job)], indent=2)


def _rows(job: JobView) -> Iterator[Row]:
    yield bold(f"#{job.id}"), coloured(job.state), job.title, job.project
    yield Note(dim(standing(job)))
    yield Note(Styled(next_step(job), "cyan"))
