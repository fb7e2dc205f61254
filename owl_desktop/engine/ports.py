"""What the Scheduler is given by whatever hosts it."""

from typing import NamedTuple

from owl_desktop.control.app import Notice
from owl_desktop.control.snapshot import Snapshot
from owl_desktop.engine.background import Background
from owl_desktop.runs.workshop import Workshop
from owl_desktop.system.clock import Clock
from owl_desktop.system.paths import Paths


class Listener:
    """Whatever hosts the Scheduler. Its methods are called on the scheduler thread."""

    has_tray: bool | None = None  # None where there is no window

    def planned(self, snapshot: Snapshot) -> None:
        """After every pass, with a snapshot that later changes do not touch."""

    def noticed(self, notice: Notice) -> None:
        """Something that the user should hear of."""

    def safety_pass_began(self) -> None:
        """The time to read again what sends no events."""

    def quit_requested(self) -> None:
        """A client asked the app to quit."""

    def window_requested(self) -> None:
        """A client asked for the window."""


class Ports(NamedTuple):
    """All that the Scheduler touches outside its database, so that a test can make it up."""

    paths: Paths
    clock: Clock
    workshop: Workshop
    background: Background
    listener: Listener
