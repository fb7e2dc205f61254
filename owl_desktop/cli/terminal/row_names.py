"""The names in front of a chart's rows."""

from collections.abc import Iterable

from rich.cells import cell_len, set_cell_size

from owl_desktop.core.text import first_line

_LONGEST = 20


def padded(names: Iterable[str]) -> list[str]:
    """All equally wide on a terminal, the gap after them included."""
    short = [first_line(name, _LONGEST) for name in names]
    width = max(map(cell_len, short)) + 2
    return [set_cell_size(name, width) for name in short]
