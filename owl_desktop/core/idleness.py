"""When the machine is Owl's to use, and when it must be given back."""

from owl_desktop.core.machine import Presence
from owl_desktop.core.runs import Cause, Ending, Execution, Launch
from owl_desktop.core.world import World

SHORT_RUN_SECONDS = 30 * 60
PATIENCE_AFTER_SHORT_BREAK = 3


def idle_from(world: World, wait_seconds: float) -> float | None:
    """When the machine will have been left alone for that long, unless the user is here."""
    machine = world.machine
    if machine.presence is not Presence.AWAY or machine.screen_held:
        return None
    return machine.last_input_at + wait_seconds


def is_idle(world: World, now: float) -> bool:
    since = idle_from(world, world.settings.idle_after)
    return since is not None and since <= now


def wait_before_start(world: World) -> float:
    patience = PATIENCE_AFTER_SHORT_BREAK if world.mode.after_short_break else 1
    return world.settings.idle_after * patience


def was_short_break(ending: Ending) -> bool:
    return ending.cause is Cause.USER_RETURNED and ending.worked_seconds < SHORT_RUN_SECONDS


def lacks_power(world: World) -> bool:
    return world.settings.require_power and not world.machine.on_power


def why_frozen(world: World, run: Execution, now: float) -> Cause | None:
    """What keeps this Run from working now, if anything does."""
    if world.mode.paused and not run.is_urgent:
        return Cause.PAUSED
    if run.launch is not Launch.USER and lacks_power(world):
        return Cause.POWER_LOST
    if run.launch is Launch.IDLE and not is_idle(world, now):
        return Cause.USER_RETURNED
    return None
