from collections.abc import Mapping

from msgspec.structs import replace

from owl_desktop.core.idleness import why_frozen
from owl_desktop.core.machine import Machine
from owl_desktop.core.world import World
from owl_desktop.runs.orders import RunHandle


class InstantFreeze:
    """Freezes Runs on the idle source's own thread, whatever the Scheduler is busy with."""

    def __init__(self) -> None:
        self._armed: tuple[World, dict[int, RunHandle]] = World(), {}

    def arm(self, world: World, handles: Mapping[int, RunHandle]) -> None:
        self._armed = world, dict(handles)  # one assignment, so the other thread needs no lock

    def react(self, machine: Machine, now: float) -> None:
        world, handles = self._armed
        world = replace(world, machine=machine)
        for run in world.executions:
            if run.id in handles and why_frozen(world, run, now):
                handles[run.id].freeze()
