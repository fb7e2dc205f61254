"""`owl forecast`."""

from datetime import time

import click

from owl_desktop.cli.connection import answer, send
from owl_desktop.cli.params.options import TIME_OF_DAY, Parsed, examples, json_option
from owl_desktop.cli.views.forecast_view import show_forecast
from owl_desktop.control.forecast import GetForecast
from owl_desktop.core.units import parse_time_of_day

_NOW = "now"
_LEAVE = Parsed("TIME", lambda text: _NOW if text.lower() == _NOW else parse_time_of_day(text))


@click.command(epilog=examples("owl forecast", "owl forecast --from now --until 07:30"))
@click.option("--from", "leave", type=_LEAVE, help="When you leave, or “now”; 23:00 by default.")
@click.option(
    "--until", "back", type=TIME_OF_DAY, help="When you are back; by default back_at, or 08:00."
)
@json_option
def forecast(leave: time | str | None, back: time | None, as_json: bool) -> None:
    """Say what the queue will do tonight."""
    leave_at = leave if isinstance(leave, time) else None
    query = GetForecast(leave=leave_at, leave_now=leave == _NOW, back=back)
    answer(send(query), as_json, show_forecast)
