"""Finds the text of the scripts that a check is likely to run."""

import contextlib
from pathlib import Path

from owl_desktop.core.limits import MIB

_USUAL = ("package.json", "Makefile", "makefile", "GNUmakefile", "justfile")


def text_of(command: str, start: Path) -> bytes:
    """The command, the files that it names, and the usual files of scripts in its folder."""
    texts = [command.encode(errors="replace")]
    for name in {*_USUAL, *command.split()}:
        with contextlib.suppress(OSError, ValueError):
            if (start / name).is_file():
                with (start / name).open("rb") as file:
                    texts.append(file.read(MIB))
    return b"\n".join(texts)
