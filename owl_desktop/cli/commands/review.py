"""`owl jobs comment`, `comments`, `mark` and `open`."""

import click

from owl_desktop.cli.connection import acknowledge, answer, send
from owl_desktop.cli.params.options import JOB_ID, Parsed, at_most_one, count, examples, json_option
from owl_desktop.cli.terminal.hints import hint
from owl_desktop.cli.terminal.output import say
from owl_desktop.cli.views.review_view import marks_of, show_comments, show_marks
from owl_desktop.control.command import Done
from owl_desktop.control.review import (
    AddComment,
    DeleteComment,
    EditComment,
    GetDestination,
    GetReading,
    ListComments,
    MarkRead,
)
from owl_desktop.core.errors import OwlError
from owl_desktop.core.review.comments import parse_lines
from owl_desktop.core.review.records import Lines, Side
from owl_desktop.core.text import first_line

_job_argument = click.argument("job_id", metavar="ID", type=JOB_ID)
_NUMBER = count(1, 10**12)


def _lines(text: str) -> Lines:
    if (lines := parse_lines(text.removeprefix("./"))) is None:
        raise OwlError(f"“{first_line(text, 80)}” names no line. Write app.py:12 or app.py:12-15.")
    return lines


@click.command(
    epilog=examples(
        "owl jobs comment 7 src/app.py:12 'Name this for what it holds'",
        "owl jobs comment 7 src/app.py:30-34 --old 'This guard is still needed'",
    )
)
@_job_argument
@click.argument("place", metavar="PATH:LINE", type=Parsed("PATH:LINE", _lines))
@click.argument("text")
@click.option("--old", is_flag=True, help="Count the lines in the file as it was before the Job.")
@json_option
def comment(job_id: int, place: Lines, text: str, old: bool, as_json: bool) -> None:
    """Add a draft comment on a line, or on PATH:FIRST-LAST.

    PATH is from the top of the repository, as the diff has it. “owl jobs retry” sends the drafts.
    """
    side = Side.OLD if old else Side.NEW
    added = send(
        AddComment(
            id=job_id, path=place.path, first=place.first, last=place.last, side=side, text=text
        )
    )
    said = f"Added comment {added.id} on {place}. Send the drafts with"
    acknowledge(added, as_json, hint(said, "jobs", "retry", job_id))


@click.command(
    epilog=examples(
        "owl jobs comments 7",
        "owl jobs comments 7 --edit 3 'Call it “total”'",
        "owl jobs comments 7 --remove 3",
    )
)
@_job_argument
@click.option("--edit", type=(_NUMBER, str), metavar="N TEXT", help="Give a draft another text.")
@click.option("--remove", type=_NUMBER, help="Delete a draft.")
@json_option
def comments(job_id: int, edit: tuple[int, str] | None, remove: int | None, as_json: bool) -> None:
    """List a Job's comments, or change a draft."""
    at_most_one(edit=edit, remove=remove)
    if edit:
        changed = send(EditComment(id=job_id, comment=edit[0], text=edit[1]))
        acknowledge(changed, as_json, f"Changed comment {changed.id}.")
    elif remove:
        gone = send(DeleteComment(id=job_id, comment=remove))
        acknowledge(gone, as_json, f"Removed comment {gone.id}: {first_line(gone.text)}")
    else:
        found = send(ListComments(job_id))
        answer(found, as_json, show_comments if found else lambda _: say("No comments."))


@click.command(epilog=examples("owl jobs mark 7", "owl jobs mark 7 src/app.py README.md"))
@_job_argument
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@click.option("--clear", is_flag=True, help="Take the marks off: with no PATH, all of them.")
@json_option
def mark(job_id: int, paths: tuple[str, ...], clear: bool, as_json: bool) -> None:
    """Mark files as read, and list which are.

    A mark lapses when the Job's change to that file changes.
    """
    whole = GetReading(id=job_id, since_review=False)
    files = {each.diff.change.path: each for each in send(whole).files}
    chosen = [path.removeprefix("./") for path in paths]
    chosen = chosen or [path for path, file in files.items() if clear and file.read]
    if unknown := [path for path in chosen if path not in files]:
        raise OwlError(f"#{job_id} does not change “{first_line(unknown[0])}”.")
    for path in chosen:
        send(MarkRead(id=job_id, path=path, read=not clear, digest=files[path].digest))
    marks = marks_of(send(whole).files if chosen else files.values())
    answer(marks, as_json, show_marks)


@click.command(
    "open", epilog=examples("owl jobs open 7 src/app.py:12", "owl jobs open 7 --terminal")
)
@_job_argument
@click.argument("place", metavar="[PATH[:LINE]]", required=False)
@click.option("-t", "--terminal", is_flag=True, help="Open a terminal in the worktree instead.")
@json_option
def open_(job_id: int, place: str | None, terminal: bool, as_json: bool) -> None:
    """Open a Job's worktree, or a file in it, in your editor.

    “owl jobs check” checks your edits and includes them.
    """
    from owl_desktop.system import editors  # every command on Jobs would wait for it otherwise

    if terminal and place:
        raise click.UsageError("Give a PATH or --terminal, not both.")
    lines = parse_lines(place or "")
    to = send(GetDestination(id=job_id, path=lines.path if lines else place))
    # From here and not from the app, so that this shell's $VISUAL and display count.
    if terminal:
        said = editors.open_terminal(to.worktree)
    else:
        said = editors.open_editor(to.worktree, to.path, lines.first if lines else None, to.editor)
    acknowledge(Done(said), as_json, said)
