"""The user's notes and rules, as one file. Claude Code follows no import from Owl's copy."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from owl_desktop.agents.files import read_text
from owl_desktop.agents.kit.shelves import Found
from owl_desktop.core.kit import Kind
from owl_desktop.core.limits import MAX_NOTE_IMPORTS, MAX_TAUGHT_FILE_BYTES
from owl_desktop.system.sandbox.access import real

_CODE = re.compile(r"^ *(```|~~~).*?^ *\1|`[^`\n]*`", re.DOTALL | re.MULTILINE)
_IMPORT = re.compile(r"(?<!\S)@((?:\\ |[^\s#\0])+)")


def as_one_text(found: Iterable[Found], may_read: Callable[[Path], bool]) -> str:
    seen: set[Path] = set()

    def with_imports(path: Path, text: str, scope: str = "") -> Iterator[str]:
        yield f"# From the user's {path.as_posix()}\n\n{scope}{text}"
        for name in _IMPORT.findall(_CODE.sub("", text)):
            file = _imported(name.replace("\\ ", " "), path)
            if file and file not in seen and len(seen) < MAX_NOTE_IMPORTS and may_read(file):
                seen.add(file)
                yield from with_imports(file, read_text(file, MAX_TAUGHT_FILE_BYTES), scope)

    notes = (each for each in found if each.item.kind in (Kind.NOTES, Kind.RULE))
    parts = (with_imports(each.path, each.page.body, _scope(each)) for each in notes)
    return "\n\n".join(text for part in parts for text in part)


def _imported(name: str, importer: Path) -> Path | None:
    starts = [Path.home()] if name.startswith("~/") else [importer.parent, real(importer).parent]
    paths = (real(start / name.removeprefix("~/")) for start in starts)
    return next((path for path in paths if os.path.isfile(path)), None)  # noqa: PTH113 (never raises)


def _scope(found: Found) -> str:
    """Claude Code would match a rule's paths against the folder of the copy, and never load it."""
    paths = found.page.line("paths", limit=2_000)
    return paths and f"This applies only to files that match: {paths}\n\n"
