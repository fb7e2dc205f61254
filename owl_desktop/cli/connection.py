"""How a command reaches Owl."""

from collections.abc import Callable

from owl_desktop.cli.output import print_json, say
from owl_desktop.control.command import Command, Done, Reply
from owl_desktop.engine.client import Client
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


def carry_out(command: Command[Done], as_json: bool) -> None:
    answer(send(command), as_json, lambda done: say(done.message))
