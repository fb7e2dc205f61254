"""Finds a Run's processes on macOS when there is no warden to ask."""

import sys

import psutil

from owl_desktop.core.runs import ProcessMark
from owl_desktop.system.warden_process import macos

assert sys.platform != "win32"


def mark_process(pid: int, marker: str) -> ProcessMark:
    try:
        return ProcessMark(pid, psutil.Process(pid).create_time(), marker)
    except psutil.Error:
        return ProcessMark(pid, 0, marker)


def marked_processes(mark: ProcessMark) -> list[int]:
    """The warden carries the marker too, so a reused id is never mistaken for it."""
    return list(macos.Tree(mark.marker).walk())
