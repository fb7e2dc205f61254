"""`owl simulate`."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import click
from rich.cells import cell_len

from owl_desktop.cli.params.inputs import FILE, absolute, read_source
from owl_desktop.cli.params.options import examples, json_option
from owl_desktop.cli.terminal.output import (
    Part,
    Styled,
    bold,
    dim,
    print_json,
    say,
    say_lines,
    terminal_width,
)
from owl_desktop.cli.terminal.row_names import padded
from owl_desktop.cli.terminal.table import Column, print_table, print_wrapped
from owl_desktop.core.errors import unknown_name
from owl_desktop.core.text import counted
from owl_desktop.simulator.bench import MAX_TICKS, Letter, Replay, play
from owl_desktop.simulator.scenario import (
    MAX_SCENARIO_BYTES,
    Scenario,
    built_in_scenarios,
    parse_scenario,
)

_COLOURS = {
    Letter.QUEUED: "yellow",
    Letter.RUNNING: "cyan",
    Letter.COMPLETED: "green",
    Letter.FAILED: "red",
    Letter.CANCELLED: "magenta",
}
_TICKS_A_MARK = 5


@click.command(
    epilog=examples("owl simulate", "owl simulate retries", "owl simulate night.toml --json")
)
@click.argument("scenario", required=False, type=FILE)
@json_option
def simulate(scenario: str | None, as_json: bool) -> None:
    """Watch slots, retries and timeouts on a made-up clock.

    SCENARIO is a built-in name or a TOML file. With none, the built-in ones are listed.
    """
    if scenario is None:
        _list_built_ins(as_json)
        return
    chosen = _load(scenario)
    replay = play(chosen)
    if as_json:
        stopped = "finished" if replay.finished else "limit"
        print_json({"timeline": replay.timeline, "stopped": stopped})
    else:
        _show(chosen, replay)


def _list_built_ins(as_json: bool) -> None:
    titles = {name: scenario.title for name, scenario in built_in_scenarios().items()}
    if as_json:
        print_json([{"name": name, "title": title} for name, title in titles.items()])
    else:
        print_table(["Scenario", "Shows"], [(bold(name), title) for name, title in titles.items()])


def _load(source: str) -> Scenario:
    is_bare_word = source != "-" and Path(source).stem == source
    if not is_bare_word or Path(absolute(source)).is_file():
        return parse_scenario(*read_source(source, MAX_SCENARIO_BYTES))
    built_in = built_in_scenarios()
    if scenario := built_in.get(source.lower()):
        return scenario
    raise unknown_name("scenario or file", source, built_in)


def _show(scenario: Scenario, replay: Replay) -> None:
    setting = f"{counted(scenario.slots, 'slot')}, {scenario.order} order"
    print_wrapped(bold(f"{scenario.title} ({setting})" if scenario.title else setting))
    if scenario.note:
        print_wrapped(scenario.note)
    say()
    say_lines(_timeline(replay))
    legend = [(*_painted(letter), dim(letter.meaning)) for letter in Letter]
    pairs = zip(legend[:3], legend[3:], strict=True)
    print_table([Column(), Column(wrap=True)] * 2, [left + right for left, right in pairs])
    say()
    print_table(
        [Column("Tick", right=True), Column("Event", wrap=True)],
        [
            (dim("" if place else str(tick)), event.text)
            for tick, events in groupby(replay.events, lambda event: event.tick)
            for place, event in enumerate(events)
        ],
    )
    say()
    print_wrapped(bold(replay.summary))


def _timeline(replay: Replay) -> Iterator[list[Part]]:
    """In as many blocks as the terminal's width needs."""
    names = padded(replay.timeline)
    margin = " " * cell_len(names[0])
    room = columns - len(margin) if (columns := terminal_width()) else MAX_TICKS
    step = max(room // _TICKS_A_MARK, 1) * _TICKS_A_MARK
    for first in range(0, replay.ticks, step):
        marks = range(first, min(first + step, replay.ticks), _TICKS_A_MARK)
        yield [margin, dim("".join(f"{tick:<{_TICKS_A_MARK}}" for tick in marks).rstrip())]
        for name, letters in zip(names, replay.timeline.values(), strict=True):
            yield [name, *_painted(letters[first : first + step])]
        yield []


def _painted(letters: str) -> Iterator[Styled]:
    for letter, same in groupby(map(Letter, letters)):
        colour = _COLOURS.get(letter)
        yield Styled("".join(same), colour, bold=letter is Letter.RUNNING, dim=not colour)
