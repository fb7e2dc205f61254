"""Writes settings in the syntax of git's config files."""

import os
from collections.abc import Iterable

Settings = Iterable[tuple[str, str]]


def config_text(settings: Settings) -> bytes:
    return os.fsencode("".join(_entry(*pair) for pair in settings))


def _entry(key: str, value: str) -> str:
    section, _, name = key.rpartition(".")
    section, _, subsection = section.partition(".")
    header = f'{section} "{_escaped(subsection)}"' if subsection else section
    return f'[{header}]\n{name} = "{_escaped(value)}"\n'


def _escaped(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
