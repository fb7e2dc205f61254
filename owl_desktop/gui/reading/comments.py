"""The user's comments on a diff: the drafts, and those of the last review."""

from functools import partial

from PySide6.QtCore import QObject, QSignalBlocker, Signal
from PySide6.QtGui import QGuiApplication, QTextCursor
from PySide6.QtWidgets import QWidget

from owl_desktop.control.jobs import JobDetail
from owl_desktop.control.review import AddComment, DeleteComment, EditComment
from owl_desktop.core.errors import OwlError
from owl_desktop.core.jobs import FINISHED
from owl_desktop.core.review.records import WORKTREE, Comment, Lines, PlacedComment, Reading, Side
from owl_desktop.core.text import first_line
from owl_desktop.gui.context import Context
from owl_desktop.gui.diff.model import Anchor
from owl_desktop.gui.diff.view import DiffView
from owl_desktop.gui.reading.comment_cards import EditorCard, SavedCard, standing_of
from owl_desktop.gui.reading.evidence import LinkLine
from owl_desktop.gui.reading.sections import heading, inset, section
from owl_desktop.gui.theme import Tone
from owl_desktop.gui.widgets.layout import column

_LONGEST_GIST_CHARS = 70


class Comments(QObject):
    """Text in the editor is saved as a draft whenever the editor has to go."""

    cards_changed = Signal()
    counted = Signal(int)  # the drafts, with the one that is being written
    chosen = Signal(str, int, bool)  # in the listing: a path, a line, and whether an old one

    def __init__(self, context: Context, view: DiffView) -> None:
        super().__init__(view)
        self._context, self._view = context, view
        self._job: JobDetail | None = None
        self._reading: Reading | None = None
        self._shown: dict[PlacedComment, tuple[SavedCard, LinkLine]] = {}
        self._editor: EditorCard | None = None
        self._lines = column(gap=0)
        self.listing = section(inset(heading("Your comments")), self._lines)
        self.listing.hide()
        view.comment_wanted.connect(self._write)

    @property
    def cards(self) -> list[tuple[Anchor, QWidget]]:
        edited = self._editor and self._editor.comment_id
        saved = [card for each, (card, _) in self._shown.items() if each.comment.id != edited]
        return [(card.anchor, card) for card in (*saved, self._editor) if card]

    def show_reading(self, job: JobDetail | None, reading: Reading | None) -> None:
        if _commits(reading) != _commits(self._reading):
            self.finish_editing()
        self._job, self._reading = job, reading
        last = reading.last_review.id if reading and reading.last_review else None
        comments = reading.comments if reading else ()
        self._show([each for each in comments if each.comment.review_id in (None, last)])

    def finish_editing(self) -> None:
        if self._editor:
            self._save()
            self._close_editor()

    def _show(self, comments: list[PlacedComment]) -> None:
        before = self._shown
        self._shown = {
            each: before.pop(each) if each in before else self._widgets_of(each)
            for each in comments
        }
        self.cards_changed.emit()
        for widgets in before.values():
            for widget in widgets:
                _discard(widget)
        for number, (_, line) in enumerate(self._shown.values()):
            if self._lines.indexOf(line) < 0:
                self._lines.insertWidget(number, line)
        self.listing.setVisible(bool(comments))
        self._count()

    def _count(self) -> None:
        is_writing = self._editor and not self._editor.comment_id and self._editor.box.note
        self.counted.emit(sum(each.comment.is_draft for each in self._shown) + bool(is_writing))

    def _widgets_of(self, placed: PlacedComment) -> tuple[SavedCard, LinkLine]:
        comment = placed.comment
        now, old = placed.now or Lines(comment.path, 0, 0), comment.side is Side.OLD
        renamed = {file.change.old_path: file.change.path for file in self._view.diff.files if old}
        anchor = Anchor(renamed.get(now.path, now.path), now.first, now.last, old)
        edit, delete = partial(self._write, anchor, comment), partial(self._delete, comment)
        line = LinkLine(
            "·",
            Tone.ACCENT,
            first_line(comment.text, _LONGEST_GIST_CHARS),
            partial(self.chosen.emit, anchor.path, anchor.last, old),
            standing_of(placed),
        )
        return SavedCard(anchor, placed, edit, delete), line

    def _write(self, anchor: Anchor, comment: Comment | None = None) -> None:
        if self._job is None or self._reading is None:
            return
        if self._reading.after == WORKTREE or self._job.state in FINISHED:
            why = "is finished" if self._job.state in FINISHED else "is still changing its files"
            self._context.toast(f"#{self._job.id} {why}, so it takes no comments now.")
            return
        self.finish_editing()
        editor = EditorCard(anchor, self._save, self._close_editor, comment.id if comment else None)
        editor.box.setPlainText(comment.text if comment else "")
        editor.box.moveCursor(QTextCursor.MoveOperation.End)
        editor.box.textChanged.connect(self._count)
        self._editor = editor
        self.cards_changed.emit()
        for placed, (card, _) in self._shown.items():
            if placed.comment.id == editor.comment_id:
                card.hide()
        self._view.reveal_card(editor)
        editor.setFocus()

    def _close_editor(self) -> None:
        editor, self._editor = self._editor, None
        if editor:
            if editor.focusWidget() and editor.focusWidget() is self._view.window().focusWidget():
                self._view.setFocus()
            self.cards_changed.emit()
            _discard(editor)
            self._count()

    def _save(self) -> None:
        editor, job, reading = self._editor, self._job, self._reading
        if not (editor and job and reading and editor.box.note and editor.save.isEnabled()):
            return
        text, anchor = editor.box.note, editor.anchor
        command: AddComment | EditComment
        if editor.comment_id:
            command = EditComment(id=job.id, comment=editor.comment_id, text=text)
        else:
            old_paths = {file.change.path: file.change.old_path for file in self._view.diff.files}
            command = AddComment(
                id=job.id,
                path=(anchor.old and old_paths.get(anchor.path)) or anchor.path,
                first=anchor.first,
                last=anchor.last,
                text=text,
                side=Side.OLD if anchor.old else Side.NEW,
                commit=reading.before if anchor.old else reading.after,
            )
        editor.save.setEnabled(False)
        self._context.link.send(
            command, partial(self._take_saved, editor), partial(self._refused, editor, text)
        )

    def _take_saved(self, editor: EditorCard, comment: Comment) -> None:
        if editor is self._editor:
            now = Lines(editor.anchor.path, editor.anchor.first, editor.anchor.last)
            by_id = {each.comment.id: each for each in self._shown}
            by_id[comment.id] = PlacedComment(comment=comment, now=now, changed=False)
            with QSignalBlocker(self):  # or a long diff would be laid out twice
                self._close_editor()
            self._show(list(by_id.values()))

    def _refused(self, editor: EditorCard, text: str, error: OwlError) -> None:
        if editor is self._editor:
            editor.error.say(error.message)
            editor.save.setEnabled(True)
        else:
            QGuiApplication.clipboard().setText(text)
            said = f"{error.message} Your comment is on the clipboard."
            self._context.link.refused.emit(OwlError(said))

    def _delete(self, comment: Comment) -> None:
        again = AddComment(
            id=comment.job_id,
            path=comment.path,
            first=comment.first,
            last=comment.last,
            text=comment.text,
            side=comment.side,
            commit=comment.commit,
        )
        context = self._context
        self._view.setFocus()
        context.link.send(
            DeleteComment(id=comment.job_id, comment=comment.id),
            lambda _: context.toast("Deleted the comment.", lambda: context.link.send(again)),
        )


def _commits(reading: Reading | None) -> tuple[str, str] | None:
    return (reading.before, reading.after) if reading else None


def _discard(widget: QWidget) -> None:
    widget.hide()
    widget.deleteLater()
