"""What a landing left to read: refusals, warnings and the addresses of pull requests."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QWidget

from owl_desktop.core.remedy import Remedy
from owl_desktop.gui.context import Context
from owl_desktop.gui.landing.commands import Lander
from owl_desktop.gui.landing.wording import Entry, Result
from owl_desktop.gui.remedies import carry_out, is_offered
from owl_desktop.gui.theme import SMALL, Tone
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.labels import ElidedLabel, Glyph, Label
from owl_desktop.gui.widgets.layout import Card, column, row
from owl_desktop.gui.widgets.opening import open_place

_MOST_LISTED = 50
_ICONS = {Tone.WARNING: "warning", Tone.DANGER: "failed", Tone.MUTED: "info"}


class ResultView(QWidget):
    """Takes no room while there is nothing to read."""

    def __init__(self, context: Context, lander: Lander) -> None:
        super().__init__()
        self._context, self._lander = context, lander
        self._card: Card | None = None
        self._shown: Result | None = None
        self._place = column()
        self.setLayout(self._place)
        self.hide()

    def show_result(self, result: Result | None) -> None:
        if result is self._shown:
            return
        if self._card:
            self._card.hide()
            self._card.deleteLater()
        self._shown, self._card = result, self._build(result) if result else None
        if self._card:
            self._place.addWidget(self._card)
        self.setVisible(result is not None)

    def _build(self, result: Result) -> Card:
        head = row(heading := Label(result.heading, bold=True, wrap=True))
        head.setStretchFactor(heading, 1)
        if result.merged:
            tip = "Take the merges off, and reopen the Jobs"
            head.addWidget(Button("Undo", partial(self._lander.undo, result), tip=tip))
        head.addWidget(Button("Close", self._lander.forget_result))
        card = Card(head, *map(self._entry, result.entries[:_MOST_LISTED]))
        if (more := len(result.entries) - _MOST_LISTED) > 0:
            card.body.addWidget(Label(f"and {more:,} more", Tone.MUTED))
        return card

    def _entry(self, entry: Entry) -> QLayout:
        text = Label(entry.text, Tone.MUTED, scale=SMALL, wrap=True, selectable=True)
        words = column(ElidedLabel(f"#{entry.job_id} {entry.title}"), text, gap=2)
        line = row(glyph := Glyph(_ICONS[entry.tone], entry.tone), words, gap=10)
        line.setAlignment(glyph, Qt.AlignmentFlag.AlignTop)
        line.setStretchFactor(words, 1)
        if entry.url:
            line.addWidget(Button("Open in browser", partial(open_place, self._context, entry.url)))
        if entry.remedy and is_offered(entry.remedy):
            line.addWidget(Button(entry.remedy.label, partial(self._remedy, entry.remedy)))
        return line

    def _remedy(self, remedy: Remedy) -> None:
        carry_out(self._context, self, remedy)
