"""`owl demo`, and the two hidden commands that are its Agent and its check."""

import sys
import time
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING

import click

from owl_desktop.cli.params.options import examples, json_option
from owl_desktop.cli.terminal.hints import hint
from owl_desktop.cli.terminal.output import Styled, bold, dim, is_terminal, print_json, say
from owl_desktop.cli.terminal.table import Column, print_table, print_wrapped

if TYPE_CHECKING:
    from owl_desktop.control.app import Status

_BEAT_SECONDS = 0.6
_SPEAKER_WIDTH = 14
_COLOURS = {"Owl": "cyan", "Scripted user": "yellow", "Scripted Agent": "magenta"}


@click.command(epilog=examples("owl demo", "owl demo --no-window --stay"))
@click.option("--no-window", is_flag=True, help="Tell it in the terminal only.")
@click.option(
    "--stay/--exit",
    default=None,
    help="Whether it stays open for exploring afterwards. By default it does if it has a window.",
)
@json_option
def demo(no_window: bool, stay: bool | None, as_json: bool) -> None:
    """Watch a sample night, in a throwaway home.

    It needs no subscription: the Agent and the user are scripted, while the Scheduler, git and the
    checks are real. It exits 0 only if every Job ends as scripted.
    """
    from owl_desktop.app import has_display

    window = has_display() and not no_window
    # With --json the story goes to standard error, and the morning's status is the result.
    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        morning = _tell_night(window=window, stay=window if stay is None else stay)
    if as_json:
        print_json(morning)


def _tell_night(*, window: bool, stay: bool) -> "Status":
    from owl_desktop.demo.night import play_night

    began = time.monotonic()
    print_wrapped(bold("A night with Owl, in half a minute"))
    print_wrapped(
        "The Agent and the user are scripted. The Scheduler, git and the checks are real, and "
        "work on a sample repository in a temporary folder."
    )
    say()
    morning = play_night(
        lambda speaker, text: _narrate(time.monotonic() - began, speaker, text),
        lambda status, home: _show_morning(status, home if stay else None),
        window=window,
        stay=stay,
        beat_seconds=_BEAT_SECONDS if window or is_terminal() else 0,
    )
    say()
    print_wrapped("Every Job ended as scripted, and the demo's folder is gone.")
    print_wrapped(hint("To begin with your own", "account", "add", "work", "--driver", "claude"))
    return morning


def _narrate(seconds: float, speaker: str, text: str) -> None:
    who = Styled(speaker.ljust(_SPEAKER_WIDTH), _COLOURS[speaker])
    print_table([Column(), Column(), Column(wrap=True)], [(dim(f"{seconds:3.0f} s"), who, text)])


def _show_morning(status: "Status", open_home: Path | None) -> None:
    from owl_desktop.cli.commands.status import show_status

    say("\n", bold("In the morning, “owl status” says:"), "\n")
    show_status(status)
    if open_home:
        say()
        print_wrapped("It stays open: merge, answer or extend the Jobs. Quit or Ctrl+C ends it.")
        print_wrapped(f"Another terminal reaches it with OWL_HOME={open_home}")


@click.command("demo-agent", hidden=True)
@click.argument("folder", type=Path)
@click.argument("beat_seconds", type=float)
def demo_agent(folder: Path, beat_seconds: float) -> None:
    from owl_desktop.demo.agent import act
    from owl_desktop.demo.stage import Stage

    act(Stage(folder), beat_seconds)


@click.command("demo-tests", hidden=True)
def demo_tests() -> None:
    from owl_desktop.demo.sample_tests import run_sample_tests

    raise click.exceptions.Exit(0 if run_sample_tests() else 1)
