"""Spells a command so that it can be pasted into the user's shell."""

import re
import sys
from collections.abc import Iterable

_PLAIN_ON_WINDOWS = r"[\w+=:./\\-]+"
_LIVE_IN_POWERSHELL_QUOTES = "[$`“”„]"


def command_line(words: Iterable[str], *, windows: bool = sys.platform == "win32") -> str:
    import shlex

    return " ".join(map(_quoted_for_windows if windows else shlex.quote, words))


def _quoted_for_windows(word: str) -> str:
    """cmd and PowerShell both take double quotes. Where those are not enough, PowerShell wins."""
    if re.fullmatch(_PLAIN_ON_WINDOWS, word):
        return word
    if re.search(_LIVE_IN_POWERSHELL_QUOTES, word):
        return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", word) + "'"
    # A program reads a backslash before a quote as an escape.
    return '"' + re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""') + '"'
