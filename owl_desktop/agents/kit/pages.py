"""Markdown with front matter, as skills, commands and subagents are written.

The tools accept front matter that is not valid YAML, such as `argument-hint: [a] [b]`. So Owl
divides it into its fields, and hands each on as it was written.
"""

import re
from collections.abc import Collection
from pathlib import Path

from owl_desktop.agents.files import read_text
from owl_desktop.core.limits import MAX_TAUGHT_FILE_BYTES
from owl_desktop.core.record import Record
from owl_desktop.core.text import first_line

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?P<head>.*?)^---[ \t]*$\n?", re.DOTALL | re.MULTILINE)
_FIELD = re.compile(r"(?P<key>[\w-]+)[ \t]*:(?P<value>.*)")
_BLOCK_MARK = re.compile(r"\A\s*[|>][+-]?\s")


class Page(Record, frozen=True):
    fields: dict[str, str]  # all that follows each key's colon, with its further lines
    body: str

    def line(self, key: str, limit: int = 200) -> str:
        """A field's value as one line of text."""
        words = " ".join(_BLOCK_MARK.sub("", self.fields.get(key, "")).split())
        is_quoted = len(words) > 1 and words[0] == words[-1] and words[0] in "'\""
        return first_line(words[1:-1] if is_quoted else words, limit)

    def with_only(self, keys: Collection[str], body: str) -> str:
        """Always writes front matter, even if empty, so that the body cannot pass for that."""
        kept = [f"{key}: {value.lstrip(' ')}" for key, value in self.fields.items() if key in keys]
        return "\n".join(["---", *(kept or ["{}"]), "---", body])


def read_page(path: Path) -> Page:
    text = read_text(path, MAX_TAUGHT_FILE_BYTES)
    found = _FRONT_MATTER.match(text)
    if not found:
        return Page({}, text)
    lines: dict[str, list[str]] = {}
    current: list[str] = []
    for line in found["head"].splitlines():
        if not line or line.startswith((" ", "\t", "- ")):
            current.append(line)
        elif field := _FIELD.fullmatch(line):
            current = lines[field["key"]] = [field["value"]]
        elif not line.startswith("#"):
            current = []
    return Page({key: "\n".join(each) for key, each in lines.items()}, text[found.end() :])
