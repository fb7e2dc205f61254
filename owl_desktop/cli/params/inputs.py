"""What the user hands over in files and on standard input."""

import os
import sys
from pathlib import Path

import click

from owl_desktop.cli.terminal.output import can_ask, remark
from owl_desktop.core.errors import OwlError
from owl_desktop.core.limits import MAX_PROMPT_BYTES, MIB
from owl_desktop.core.text import decode
from owl_desktop.system.encoding import path_as_text, path_on_disk

_LONGEST_SECRET_BYTES = 64 * 1024
_WIDEST_ENCODING = 4  # bytes of UTF-32 for one of UTF-8

# click's own checks would make an unreadable file wrong usage. This only has the shell complete it.
FILE = click.Path(readable=False, allow_dash=True)


def absolute(path: str) -> str:
    """The app has another working folder, and a quoted ~ gets past the shell."""
    expanded = path_on_disk(os.path.expanduser(path))  # noqa: PTH111
    return os.path.abspath(expanded)  # noqa: PTH100 (Path keeps "..")


def absolute_as_text(path: str) -> str:
    """For a repository, which the app finds again even if its name is not UTF-8."""
    return path_as_text(absolute(path))


def absolute_unless_blank(path: str) -> str:
    """An unset shell variable must not come to mean the current folder."""
    return absolute_as_text(path) if path.strip() else ""


def read_source(source: str, limit: int) -> tuple[bytes, str]:
    """The bytes of a file, or of standard input for `-`, and its name. Stops just past `limit`."""
    if source == "-":
        if can_ask():
            remark(f"Type the text, then press {'Ctrl+Z' if os.name == 'nt' else 'Ctrl+D'}.")
        return sys.stdin.buffer.read(limit + 1) if sys.stdin else b"", "Standard input"
    try:
        with Path(absolute(source)).open("rb") as file:
            return file.read(limit + 1), source
    except OSError as error:
        raise OwlError(f"Cannot read {source}: {error.strerror}.") from None


def read_prompt(argument: str | None, file: str | None) -> str | None:
    if argument is not None and file is not None:
        raise click.UsageError("Give the prompt as an argument or with --file, not both.")
    if file is None and argument != "-":
        return argument
    limit = _WIDEST_ENCODING * MAX_PROMPT_BYTES
    data, name = read_source("-" if file is None else file, limit)
    if len(data) > limit:
        raise OwlError(f"{name} is over the limit of {MAX_PROMPT_BYTES // MIB} MiB for a prompt.")
    return decode(data, name)


def read_secret(kind: str) -> str:
    if can_ask():
        secret: str = click.prompt(f"Paste the {kind} (it is not shown)", hide_input=True, err=True)
    else:
        secret = decode(*read_source("-", _LONGEST_SECRET_BYTES))
    if len(secret.split()) != 1 or len(secret) > _LONGEST_SECRET_BYTES:
        raise OwlError(f"Standard input must hold the {kind} and nothing else.")
    return secret.strip()
