"""Keeps names and arguments the same whatever the locale.

Python decodes them by the locale, so one folder would have two names for an Owl that is started
from a terminal and from the desktop. Owl therefore runs in UTF-8 mode.
"""

import locale
import os
import sys
from contextlib import suppress
from functools import cache

_HOMES = ("OWL_HOME", "HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME")
_ESCAPED_BYTES = {0xDC00 + byte: byte for byte in range(128, 256)}  # as `os.fsdecode` leaves them


def ignore_the_locale() -> None:
    """Starts Python again in UTF-8 mode if need be. A packaged Owl is built to start in it."""
    if sys.getfilesystemencoding() != "utf-8" and _can_start_again():
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    if sys.flags.utf8_mode and (encoding := legacy_encoding()):
        sys.argv[1:] = [_decoded(argument, encoding) for argument in sys.argv[1:]]


def _can_start_again() -> bool:
    """Not if Owl's own folders have names that only this locale can read."""
    has_chosen = getattr(sys, "frozen", False) or "utf8" in sys._xoptions
    homes = (os.environ.get(name, "") for name in _HOMES)
    return not has_chosen and sys.argv[0] not in ("", "-", "-c") and all(map(_is_utf8, homes))


@cache  # Qt changes the locale when it starts
def legacy_encoding() -> str | None:
    """The locale's encoding, which is also the terminal's, if it is one such as Latin-1."""
    encoding = locale.getencoding()
    is_usual = encoding.upper() in ("UTF-8", "ANSI_X3.4-1968", "US-ASCII")
    return None if sys.platform != "linux" or is_usual else encoding


def path_as_text(path: str) -> str:
    """A path that can be stored and shown. Bytes that are not UTF-8 are read as Latin-1."""
    return _decoded(path, "latin-1") if sys.getfilesystemencoding() == "utf-8" else path


def path_on_disk(text: str) -> str:
    """Undoes `path_as_text`. Also finds a path that was typed, or stored, by a locale's rules."""
    if text.isascii() or sys.platform != "linux":
        return text
    encodings = (sys.getfilesystemencoding(), "utf-8", "latin-1", legacy_encoding())
    for encoding in filter(None, encodings):
        with suppress(UnicodeError, LookupError):
            if os.path.lexists(path := os.fsdecode(text.encode(encoding))):
                return path
    return text


def readable(message: str) -> str:
    """A sentence that can be stored and shown, even if it names a path that is not UTF-8."""
    return message.translate(_ESCAPED_BYTES)


def _decoded(name: str, otherwise: str) -> str:
    with suppress(UnicodeError, LookupError):
        return os.fsencode(name).decode("utf-8" if _is_utf8(name) else otherwise)
    return name


def _is_utf8(name: str) -> bool:
    try:
        os.fsencode(name).decode()
    except UnicodeError:
        return False
    return True
