"""`owl forecast`."""

from collections.abc import Callable
from datetime import time

import click

from owl_desktop.cli.connection import answer, send
from owl_desktop.cli.params.options import TIME_OF_DAY, Parsed, examples, json_option
from owl_desktop.cli.views.forecast_view import show_forecast
from owl_desktop.control.forecast import GetForecast
from owl_desktop.core.units import parse_time_of_day

_NOW = "now"
_LEAVE = Parsed("TIME", lambda text: _NOW if text.lower() == _NOW else parse_time_of_day(text))


def hours_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds `leave` and `back`, which `hours_query` takes."""
    leave = "When you leave, or “now”; 23:00 by default."
    back = "When you are back; by default back_at, or 08:00."
    command = click.option("--until", "back", type=TIME_OF_DAY, help=back)(command)
    return click.option("--from", "leave", type=_LEAVE, help=leave)(command)


def hours_query(leave: time | str | None, back: time | None) -> GetForecast:
    leave_at = leave if isinstance(leave, time) else None
    return GetForecast(leave=leave_at, leave_now=leave == _NOW, back=back)


@click.command(epilog=examples("owl forecast", "owl forecast --from now --until 07:30"))
@hours_options
@json_option
def forecast(leave: time | str | None, back: time | None, as_json: bool) -> None:
    """Say what the queue will do tonight."""
    answer(send(hours_query(leave, back)), as_json, show_forecast)
