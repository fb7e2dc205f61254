"""A comment below its lines: as it stands, or while it is written."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from owl_desktop.core.review.records import PlacedComment
from owl_desktop.core.text import joined
from owl_desktop.gui.diff.model import Anchor
from owl_desktop.gui.reading.inputs import NoteBox
from owl_desktop.gui.theme import SMALL, Tone
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.labels import ElidedLabel, Label
from owl_desktop.gui.widgets.layout import STRETCH, column, row


class CommentCard(QFrame):
    def __init__(self, anchor: Anchor, remark: str, *, is_draft: bool) -> None:
        super().__init__()
        self.anchor = anchor
        facts = ElidedLabel(joined(_lines(anchor), remark), Tone.MUTED, scale=SMALL)
        self.heading = row(Label("You", Tone.ACCENT, scale=SMALL, bold=True), facts)
        self.heading.setStretchFactor(facts, 1)
        self.body = column(self.heading, gap=4)
        self.body.setContentsMargins(12, 10, 12, 10)
        self.setLayout(self.body)
        self.setProperty("draft", is_draft)


class SavedCard(CommentCard):
    def __init__(
        self,
        anchor: Anchor,
        placed: PlacedComment,
        edit: Callable[[], object],
        delete: Callable[[], object],
    ) -> None:
        comment = placed.comment
        super().__init__(anchor, standing_of(placed), is_draft=comment.is_draft)
        self.setAccessibleName(f"Your comment: {comment.text}")
        self.body.addWidget(Label(comment.text, wrap=True, selectable=True))
        if comment.is_draft:
            self.heading.addWidget(editing := Button("Edit", edit, kind="tool"))
            self.heading.addWidget(Button("Delete", delete, kind="tool"))
            self.body.setContentsMargins(12, 3, 6, 10)
            self.body.setSpacing(0)
            self.setFocusProxy(editing)


class EditorCard(CommentCard):
    def __init__(
        self,
        anchor: Anchor,
        save: Callable[[], object],
        cancel: Callable[[], object],
        comment_id: int | None,
    ) -> None:
        super().__init__(anchor, "", is_draft=True)
        self.comment_id = comment_id  # None for a new one
        self.box = NoteBox("Comment", "What should the Agent change here?")
        self.box.submitted.connect(save)
        self.box.escaped.connect(lambda: (save if self.box.note else cancel)())
        self.error = Label(tone=Tone.DANGER, wrap=True)
        self.save = Button("Save comment", save, kind="primary", tip="Save comment (Ctrl+Enter)")
        hint = Label("It stays a draft until you send it.", Tone.MUTED, scale=SMALL)
        self.body.setSpacing(8)
        self.body.addWidget(self.box)
        self.body.addWidget(self.error)
        self.body.addLayout(row(hint, STRETCH, Button("Cancel", cancel), self.save))
        self.error.hide()
        self.setAccessibleName("New comment")
        self.setFocusProxy(self.box)


def standing_of(placed: PlacedComment) -> str:
    if placed.comment.is_draft:
        return joined("not sent yet", placed.changed and "its lines have changed")
    return f"sent · its lines {'have changed' if placed.changed else 'are unchanged'}"


def _lines(anchor: Anchor) -> str:
    side = "old " * anchor.old
    if anchor.last > anchor.first:
        return f"{side}lines {anchor.first}–{anchor.last}"
    return f"{side}line {anchor.first}" if anchor.first else ""
