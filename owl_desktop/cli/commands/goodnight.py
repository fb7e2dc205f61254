"""`owl goodnight`."""

from contextlib import suppress
from datetime import time

import click
from msgspec.structs import replace

from owl_desktop.cli.commands.answering import Answerer
from owl_desktop.cli.commands.forecast import hours_options, hours_query
from owl_desktop.cli.connection import client, send
from owl_desktop.cli.params.options import examples, json_option
from owl_desktop.cli.terminal.output import print_json, progress
from owl_desktop.cli.views.evening_view import EveningView, doing
from owl_desktop.control.evening import Evening, GetEvening, StopEvening
from owl_desktop.core.errors import OwlError


@click.command(epilog=examples("owl goodnight", "owl goodnight --ask --until 07:30"))
@click.option(
    "--ask",
    is_flag=True,
    help="Have an Agent read each of tonight's Jobs, and ask you. It spends usage.",
)
@hours_options
@json_option
def goodnight(ask: bool, leave: time | str | None, back: time | None, as_json: bool) -> None:
    """Find out now what would waste the night, and how to mend it.

    It goes through the app, the machine, each Account, and setup and the checks on each base. It
    spends no Run and no TTL. Exits 1 if something would cost a Job its night.
    """
    query = GetEvening(hours=hours_query(leave, back), ask=ask)
    view, answerer = EveningView(is_silent=as_json), Answerer() if ask else None
    evening = None if client().app_is_running() else _look_with_the_app_closed(query, view)
    try:
        evening = _follow(evening or send(replace(query, begin=True)), query, view, answerer)
    except (KeyboardInterrupt, OSError, OwlError):
        with suppress(OwlError), progress("Stopping the checks"):
            send(StopEvening())
        raise
    if as_json:
        print_json(evening)
    view.conclude(evening)
    if evening.problems:
        raise OwlError(evening.verdict)


def _look_with_the_app_closed(query: GetEvening, view: EveningView) -> Evening | None:
    """The slow parts need an app of their own. None if another came up meanwhile."""
    evening = send(query)
    if not evening.has_more_to_check:
        return evening
    from owl_desktop.cli.commands.start import with_own_app

    ends: list[Evening] = []
    began = with_own_app(
        "its checks",
        lambda: send(replace(query, begin=True)),
        lambda first: ends.append(_follow(first, query, view, None)),
    )
    if began and not ends:
        raise OwlError("Owl was told to quit before its checks had ended.")
    return ends[0] if ends else None


def _follow(
    evening: Evening, query: GetEvening, view: EveningView, answerer: Answerer | None
) -> Evening:
    """Shows each finding as it comes, and returns once nothing is under way."""
    while True:
        view.show_news(evening, with_questions=False)
        if answerer and answerer.answer_all(evening):
            evening = send(query)
        elif evening.under_way:
            with progress(doing(evening)):
                evening = send(replace(query, after=evening.under_way))
        else:
            return evening
