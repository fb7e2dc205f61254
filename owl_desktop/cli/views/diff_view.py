"""A Job's changes, for a person to read."""

from collections.abc import Sequence

from owl_desktop.cli.terminal.output import Part, Styled, bold, remark, say_lines
from owl_desktop.cli.terminal.table import Column, print_table
from owl_desktop.core.text import printable
from owl_desktop.core.work import FileChange, FileDiff

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}
_NO_CHANGES = "This Job has no changes."


def show_diff(files: Sequence[FileDiff]) -> None:
    if not files:
        remark(_NO_CHANGES)
    for file in files:
        say_lines([bold(_spelled_out(line))] for line in file.header.rstrip("\n").split("\n"))
        lines = file.patch.removesuffix("\n").split("\n") if file.patch else []
        say_lines([Styled(_spelled_out(line), _COLOURS.get(line[:1]))] for line in lines)


def _spelled_out(line: str) -> str:
    """A reviewer must see the characters that other output leaves out."""
    if printable(line) == line:
        return line
    return "".join(printable(char) or f"<U+{ord(char):04X}>" for char in line.removesuffix("\r"))


def show_files(files: Sequence[FileDiff]) -> None:
    if not files:
        remark(_NO_CHANGES)
    print_table(
        [Column(), Column(right=True), Column(right=True), Column(wrap=True)],
        [_summary(file.change) for file in files],
    )


def _summary(change: FileChange) -> Sequence[Part]:
    path = f"{change.old_path} → {change.path}" if change.old_path else change.path
    if change.binary:
        return change.status, "binary", "", path
    added, removed = Styled(f"+{change.added}", "green"), Styled(f"−{change.removed}", "red")
    return change.status, added, removed, path
