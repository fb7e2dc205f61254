"""A forecast for the terminal."""

from collections.abc import Iterator
from datetime import datetime
from itertools import groupby

from rich.cells import cell_len

from owl_desktop.cli.terminal.output import Part, Styled, bold, dim, say, say_lines, terminal_width
from owl_desktop.cli.terminal.row_names import padded
from owl_desktop.cli.terminal.table import Column, print_fields, print_table, print_wrapped
from owl_desktop.control.forecast import Forecast, ForecastRun, ForecastWait, Lane
from owl_desktop.core.text import first_line

_WIDEST_CHART = 108
_LONGEST_NAME = 16
_MOST_ROWS = 30
_FINISHES, _CUT_SHORT, _WAITS = Styled("█", "cyan"), Styled("▒", "cyan"), Styled("░", "yellow")
_NOTHING = dim("·")


def show_forecast(night: Forecast) -> None:
    print_wrapped(bold(night.summary))
    if not night.lanes:
        _show_reviews(night)
        return
    print_wrapped(dim(night.basis))
    for assumption in night.assumptions:
        print_wrapped(Styled(assumption, "yellow"))
    say()
    say_lines(_chart(night))
    _show_schedule(night)
    if night.unfinished:
        say_lines([[], [bold("Will not finish")]])
        rows = [(each.names, each.text) for each in night.unfinished]
        print_table([Column(wrap=True), Column(wrap=True)], rows, indent=2)
    _show_reviews(night)
    say_lines([[], [bold("Estimates")]])
    print_fields([(each.project, each.text) for each in night.estimates], indent=2)


def _show_reviews(night: Forecast) -> None:
    if night.reviews:
        say_lines([[], [bold("Reviewing")]])
    for each in night.reviews:
        print_wrapped(each.text, indent=2)


def _chart(night: Forecast) -> Iterator[list[Part]]:
    names = padded([lane.account for lane in night.lanes])
    margin = " " * cell_len(names[0])
    room = min((terminal_width() or _WIDEST_CHART) - len(margin), _WIDEST_CHART)
    hours = max((night.back_at.timestamp() - night.leave_at.timestamp()) / 3600, 1)
    width = round(room // hours * hours) or max(room, 1)  # so that every hour is as wide
    yield [margin, dim(_ruler(night, width))]
    for name, lane in zip(names, night.lanes, strict=True):
        cells = groupby(_cells(night, lane, width))
        yield [name, *(cell._replace(text=cell.text * len([*same])) for cell, same in cells)]
    yield [
        margin,
        _FINISHES,
        dim(" finishes  "),
        _CUT_SHORT,
        dim(" does not  "),
        _WAITS,
        dim(" waits"),
    ]


def _ruler(night: Forecast, width: int) -> str:
    ruler = ""
    for hour in night.hours:
        column, label = round(night.share(hour) * width), f"{hour:%H:%M}"
        if len(ruler) <= column <= width - len(label):
            ruler = f"{ruler:<{column}}{label} "
    return ruler.rstrip()


def _cells(night: Forecast, lane: Lane, width: int) -> list[Styled]:
    cells = [_NOTHING] * width

    def fill(starts_at: datetime, ends_at: datetime, cell: Styled) -> None:
        if ends_at > night.leave_at:
            first = min(round(night.share(starts_at) * width), width - 1)
            count = max(round(night.share(ends_at) * width) - first, 1)
            cells[first : first + count] = [cell] * count

    for wait in lane.waits:
        fill(wait.starts_at, wait.ends_at, _WAITS)
    for run in lane.runs:
        fill(run.starts_at, run.ends_at, _FINISHES if run.finishes_job else _CUT_SHORT)
    return cells


def _show_schedule(night: Forecast) -> None:
    entries: list[tuple[ForecastRun | ForecastWait, Lane]] = []
    for lane in night.lanes:
        entries += [(wait, lane) for wait in lane.waits] + [(run, lane) for run in lane.runs]
    entries.sort(key=lambda entry: entry[0].starts_at.timestamp())
    if entries:
        say()
    rows = [_row(*entry) for entry in entries[:_MOST_ROWS]]
    print_table([Column(), Column(), Column(elastic=True), Column(wrap=True)], rows)
    if more := len(entries) - len(rows):
        say(dim(f"…and {more:,} more, which --json lists."))


def _row(entry: ForecastRun | ForecastWait, lane: Lane) -> list[Part]:
    times = dim(f"{entry.starts_at:%H:%M}–{entry.ends_at:%H:%M}")
    account = first_line(lane.account, _LONGEST_NAME)
    if isinstance(entry, ForecastWait):
        return [times, account, Styled(entry.label, "yellow"), ""]
    outcome = Styled(entry.outcome, "green" if entry.finishes_job else None)
    return [times, account, entry.job.full, outcome]
