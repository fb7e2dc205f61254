"""`owl forecast`."""

from collections.abc import Iterator
from datetime import datetime, time
from itertools import groupby

import click

from owl_desktop.cli.connection import answer, send
from owl_desktop.cli.options import TIME_OF_DAY, Parsed, examples, json_option
from owl_desktop.cli.output import Part, Styled, bold, dim, say, say_lines, terminal_width
from owl_desktop.cli.table import Column, print_fields, print_table, print_wrapped
from owl_desktop.control.forecast import Forecast, ForecastRun, GetForecast, Lane
from owl_desktop.core.text import first_line
from owl_desktop.core.units import parse_time_of_day

_NOW = "now"
_LEAVE = Parsed("TIME", lambda text: _NOW if text.lower() == _NOW else parse_time_of_day(text))
_WIDEST_CHART = 72
_LONGEST_NAME = 20
_MOST_RUNS_LISTED = 30
_FINISHES, _CUT_SHORT, _WAITS = Styled("█", "cyan"), Styled("▒", "cyan"), Styled("░", "yellow")
_NOTHING = dim("·")


@click.command(epilog=examples("owl forecast", "owl forecast --from now --until 07:30"))
@click.option("--from", "leave", type=_LEAVE, help="When you leave, or “now”; 23:00 by default.")
@click.option(
    "--until", "back", type=TIME_OF_DAY, help="When you are back; by default back_at, or 08:00."
)
@json_option
def forecast(leave: time | str | None, back: time | None, as_json: bool) -> None:
    """Say what the queue will do tonight."""
    leave_at = leave if isinstance(leave, time) else None
    answer(send(GetForecast(leave=leave_at, leave_now=leave == _NOW, back=back)), as_json, _show)


def _show(night: Forecast) -> None:
    print_wrapped(bold(night.summary))
    print_wrapped(dim(night.basis))
    for assumption in night.assumptions:
        print_wrapped(Styled(assumption, "yellow"))
    if not night.lanes:
        return
    say()
    say_lines(_chart(night))
    _show_runs(night)
    if night.unfinished:
        say_lines([[], [bold("Will not finish")]])
        rows = [(each.names, each.text) for each in night.unfinished]
        print_table([Column(wrap=True), Column(wrap=True)], rows, indent=2)
    say_lines([[], [bold("Estimates")]])
    print_fields([(each.project, each.text) for each in night.estimates], indent=2)


def _chart(night: Forecast) -> Iterator[list[Part]]:
    """A line for each Account. Names come last, whatever their width."""
    names = [first_line(lane.account, _LONGEST_NAME) for lane in night.lanes]
    room = (terminal_width() or 2 * _WIDEST_CHART) - max(map(len, names)) - 2
    width = max(min(room, _WIDEST_CHART), 1)
    ruler = ""
    for hour in night.hours:
        column, label = round(night.share(hour) * width), f"{hour:%H:%M}"
        if len(ruler) <= column <= width - len(label):
            ruler = f"{ruler:<{column}}{label} "
    yield [dim(ruler.rstrip())]
    for name, lane in zip(names, night.lanes, strict=True):
        cells = groupby(_cells(night, lane, width))
        yield [*(cell._replace(text=cell.text * len([*same])) for cell, same in cells), f"  {name}"]
    yield [_FINISHES, dim(" finishes  "), _CUT_SHORT, dim(" does not  "), _WAITS, dim(" held back")]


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


def _show_runs(night: Forecast) -> None:
    entries = [(each, lane) for lane in night.lanes for each in (*lane.waits, *lane.runs)]
    entries.sort(key=lambda entry: entry[0].starts_at.timestamp())
    rows = []
    for each, lane in entries[:_MOST_RUNS_LISTED]:
        what: tuple[Part, Part]
        if isinstance(each, ForecastRun):
            what = each.job.full, Styled(each.outcome, "green" if each.finishes_job else None)
        else:
            what = Styled(each.label, "yellow"), ""
        rows.append((dim(f"{each.starts_at:%H:%M}–{each.ends_at:%H:%M}"), lane.account, *what))
    if rows:
        say()
    print_table([Column(), Column(), Column(elastic=True), Column(elastic=True)], rows)
    if (more := len(entries) - len(rows)) > 0:
        say(dim(f"…and {more:,} more, which --json lists."))
