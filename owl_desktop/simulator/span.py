"""Which night a forecast is for."""

from datetime import time
from typing import NamedTuple

from owl_desktop.control.forecast import GetForecast
from owl_desktop.core.daily import next_occurrence
from owl_desktop.core.machine import Presence
from owl_desktop.core.world import World

_USUAL_LEAVE = time(23)
_USUAL_BACK = time(8)
# Someone who asks in the last quarter of a night means the next one.
_LEAST_SHARE_LEFT = 0.25


class Span(NamedTuple):
    leave_at: float
    back_at: float


def span_for(query: GetForecast, world: World, now: float) -> Span:
    back = query.back or world.settings.back_at or _USUAL_BACK
    next_back = next_occurrence(back, now, world.zone)
    leave_at = next_occurrence(query.leave or _USUAL_LEAVE, now, world.zone)
    coming = Span(leave_at, next_occurrence(back, leave_at, world.zone))
    is_night_now = next_back <= leave_at
    is_early = next_back - now > _LEAST_SHARE_LEFT * (coming.back_at - coming.leave_at)
    if query.leave:
        starts_now = is_night_now and is_early
    else:
        is_away = world.serving and world.machine.presence is Presence.AWAY
        starts_now = is_away or (is_night_now and (is_early or query.back is not None))
    return Span(now, next_back) if query.leave_now or starts_now else coming
