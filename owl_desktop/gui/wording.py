"""Phrases that several parts of the window share."""

from datetime import datetime

from owl_desktop.control.snapshot import Snapshot
from owl_desktop.core.text import counted
from owl_desktop.core.units import describe_time

EXAMPLE_PROMPT = "Add cursor pagination to /orders. Keep the page parameter working, and test both."


def when(moment: datetime, snapshot: Snapshot) -> str:
    return describe_time(moment.timestamp(), snapshot.now, snapshot.world.zone)


def jobs_need_you(count: int) -> str:
    return f"{counted(count, 'Job')} {'needs' if count == 1 else 'need'} you"
