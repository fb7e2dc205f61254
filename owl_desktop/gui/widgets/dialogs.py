"""Dialogs. They are shown with `open`, never `exec`, so nothing waits on one at shutdown."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QMargins, QSize, Qt
from PySide6.QtWidgets import QDialog, QWidget

from owl_desktop.core.text import first_line
from owl_desktop.gui.theme import HEADING, scaled
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.feedback import Busy
from owl_desktop.gui.widgets.labels import Label
from owl_desktop.gui.widgets.layout import MARGIN, STRETCH, column, row

_SCREEN_MARGIN = 16


class Dialog(QDialog):
    """A heading, `body`, and a `footer` with `busy`, `cancel` and whatever is added to it."""

    def __init__(self, parent: QWidget | None, title: str, width: int = 480) -> None:
        super().__init__(parent)
        self.setWindowTitle(first_line(title))
        self.setMinimumWidth(scaled(width))
        self.heading = Label(title, scale=HEADING, bold=True, wrap=True)
        self.body = column()
        self.busy = Busy()
        self.cancel = Button("Cancel", self.reject)
        self.footer = row(self.busy, STRETCH, self.cancel)
        self._whole = whole = column(self.heading, self.body, self.footer, gap=16)
        whole.setStretchFactor(self.body, 1)
        whole.setContentsMargins(MARGIN, 20, MARGIN, 20)
        self.setLayout(whole)

    def sizeHint(self) -> QSize:
        """Qt would work out the height of wrapped text for a narrower dialog than this."""
        hint = super().sizeHint().expandedTo(self.minimumSize())
        return QSize(hint.width(), max(self.heightForWidth(hint.width()), 0) or hint.height())

    def event(self, event: QEvent) -> bool:
        """Grows to fit wrapped text that appears later, such as an error."""
        is_handled = super().event(event)
        if event.type() is QEvent.Type.LayoutRequest and self.isVisible():
            needed = self._whole.totalMinimumHeightForWidth(self.width())
            self.resize(self.width(), max(self.height(), needed))
        return is_handled

    def grow_to(self, width: int, height: int) -> None:
        """Around its middle, and no further than the screen allows."""
        frame, room = self.frameGeometry(), self.screen().availableGeometry()
        room = room.marginsRemoved(QMargins() + _SCREEN_MARGIN)
        borders, middle = frame.size() - self.size(), frame.center()
        self.resize(QSize(scaled(width), scaled(height)).boundedTo(room.size() - borders))
        frame.setSize(self.size() + borders)
        frame.moveCenter(middle)
        self.move(
            max(room.left(), min(frame.left(), room.right() + 1 - frame.width())),
            max(room.top(), min(frame.top(), room.bottom() + 1 - frame.height())),
        )

    def add_primary(self, text: str, on_click: Callable[[], object]) -> Button:
        """The button that Enter presses, as does Ctrl+Enter where Enter starts a new line."""
        button = Button(text, on_click, kind="primary", keys="Ctrl+Return")
        self.footer.addWidget(button)
        button.setDefault(True)
        self.cancel.setAutoDefault(True)  # Enter on Cancel must cancel
        return button


def confirm(
    parent: QWidget | None, title: str, text: str, verb: str, on_yes: Callable[[], object]
) -> Dialog:
    """Asks a question that `verb`, such as "Remove", answers with yes."""
    dialog = Dialog(parent, title, width=440)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.body.addWidget(Label(text, wrap=True))
    dialog.add_primary(verb, dialog.accept).setFocus()
    dialog.accepted.connect(lambda: on_yes())
    dialog.open()
    return dialog
