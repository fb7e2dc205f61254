"""`owl goodnight`."""

from contextlib import suppress
from datetime import time

import click

from owl_desktop.cli.commands.forecast import hours_options, hours_query
from owl_desktop.cli.connection import client, send
from owl_desktop.cli.params.options import examples, json_option
from owl_desktop.cli.terminal.output import print_json, progress
from owl_desktop.cli.views.evening_view import EveningView, doing
from owl_desktop.control.evening import Evening, GetEvening, StopEvening
from owl_desktop.control.forecast import GetForecast
from owl_desktop.core.errors import OwlError


@click.command(epilog=examples("owl goodnight", "owl goodnight --from now --until 07:30"))
@hours_options
@json_option
def goodnight(leave: time | str | None, back: time | None, as_json: bool) -> None:
    """Find out now what would waste the night, and how to mend it.

    It goes through the app, the machine, each Account, and setup and the checks on each base. It
    spends no Run and no TTL. Exits 1 if something would cost a Job its night.
    """
    view = EveningView(is_silent=as_json)
    evening = _look(hours_query(leave, back), view)
    if as_json:
        print_json(evening)
    view.conclude(evening)
    if evening.problems:
        raise OwlError(evening.verdict)


def _look(hours: GetForecast, view: EveningView) -> Evening:
    begin = GetEvening(hours=hours, begin=True)
    if not client().app_is_running():
        evening = send(GetEvening(hours=hours))
        if not evening.has_more_to_check:
            return evening
        from owl_desktop.cli.commands.start import with_own_app

        ends: list[Evening] = []
        if with_own_app(
            "its checks", lambda: send(begin), lambda it: ends.append(_follow(it, hours, view))
        ):
            if not ends:
                raise OwlError("Owl was told to quit before its checks had ended.")
            return ends[0]
    try:
        return _follow(send(begin), hours, view)
    except KeyboardInterrupt:
        with suppress(OwlError), progress("Stopping the checks"):
            send(StopEvening())
        raise


def _follow(evening: Evening, hours: GetForecast, view: EveningView) -> Evening:
    while evening.under_way:
        view.show_news(evening)
        with progress(doing(evening)):
            evening = send(GetEvening(hours=hours, after=evening.under_way))
    return evening
