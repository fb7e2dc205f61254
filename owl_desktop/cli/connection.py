"""How a command reaches Owl."""

from collections.abc import Callable

from owl_desktop.cli.terminal.hints import Hint
from owl_desktop.cli.terminal.output import print_json
from owl_desktop.cli.terminal.table import print_wrapped
from owl_desktop.control.command import Command, Done, Reply
from owl_desktop.service.client import Client
from owl_desktop.system.paths import Paths


def client() -> Client:
    return Client(Paths.current())


def send(command: Command[Reply]) -> Reply:
    return client().send(command)


def answer(reply: Reply, as_json: bool, show: Callable[[Reply], object]) -> None:
    """Prints a reply for a script or for a person."""
    if as_json:
        print_json(reply)
    else:
        show(reply)


def acknowledge(reply: object, as_json: bool, sentence: str | Hint) -> None:
    """For a reply of which a person needs only a sentence."""
    answer(reply, as_json, lambda _: print_wrapped(sentence))


def carry_out(command: Command[Done], as_json: bool) -> None:
    done = send(command)
    acknowledge(done, as_json, done.message)
