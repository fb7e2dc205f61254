"""Comments and marks, for a person to read."""

from collections.abc import Iterable, Sequence

from owl_desktop.cli.terminal.output import Styled, bold, dim, say, say_lines
from owl_desktop.cli.terminal.table import Column, print_table, print_wrapped
from owl_desktop.core.record import Record
from owl_desktop.core.review.records import FileKind, Lines, PlacedComment, ReviewFile, Side
from owl_desktop.core.text import counted, joined


class FileMark(Record, frozen=True):
    path: str
    kind: FileKind
    read: bool


def marks_of(files: Iterable[ReviewFile]) -> list[FileMark]:
    return [FileMark(each.diff.change.path, each.kind, each.read) for each in files]


def show_marks(marks: Sequence[FileMark]) -> None:
    rows = [
        (
            Styled("read", "green") if each.read else "unread",
            each.path,
            dim("" if each.kind is FileKind.CODE else each.kind),
        )
        for each in marks
    ]
    print_table([Column(), Column(wrap=True), Column()], rows)
    say(f"{sum(each.read for each in marks):,} of {counted(len(marks), 'file')} read.")


def show_comments(comments: Sequence[PlacedComment]) -> None:
    for index, placed in enumerate(comments):
        comment = placed.comment
        if index:
            say()
        print_wrapped(bold(_heading(placed)))
        say_lines([dim(f"  │ {line}")] for line in comment.code.split("\n"))
        for line in comment.text.split("\n"):
            print_wrapped(line, indent=2)


def _heading(placed: PlacedComment) -> str:
    comment = placed.comment
    fate = "changed since" if placed.now else "its file is gone"
    return joined(
        f"Comment {comment.id}",
        placed.now or Lines(comment.path, comment.first, comment.last),
        "before the Job" if comment.side is Side.OLD else "",
        "draft" if comment.is_draft else "sent",
        fate if placed.changed else "",
    )
