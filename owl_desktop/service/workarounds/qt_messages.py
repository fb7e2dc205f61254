"""Recognises two failures that Qt reports only in its log, just before it ends the process.

The texts are Qt's own, not Owl's. Without them, PySide 6.12.1 exits with Runs still open when the
display goes, and aborts with a core dump when there is none. This can go when Qt has a signal or
an error for each.
"""


def says_display_is_lost(message: str) -> bool:
    return message.startswith(("The X11 connection broke", "The Wayland connection"))


def says_display_cannot_open(message: str) -> bool:
    return "platform plugin" in message
