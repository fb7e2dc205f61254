"""The bases of everything that shows the Scheduler's world."""

from PySide6.QtCore import Slot
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QWidget

from owl_desktop.control.snapshot import Snapshot
from owl_desktop.gui.context import Context
from owl_desktop.gui.theme import TITLE
from owl_desktop.gui.widgets.labels import Label
from owl_desktop.gui.widgets.layout import MARGIN, STRETCH, column, row


class LiveWidget(QWidget):
    """Follows the Scheduler while it is visible, and costs nothing while it is not."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        context.link.changed.connect(self._refresh_if_visible)

    def refresh(self, snapshot: Snapshot) -> None:
        """Called each time the widget is shown, and for each change while it is."""

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh(self.context.link.snapshot)

    @Slot(object)
    def _refresh_if_visible(self, snapshot: Snapshot) -> None:
        if self.isVisible():
            self._take_change(snapshot)

    def _take_change(self, snapshot: Snapshot) -> None:
        self.refresh(snapshot)


class Page(LiveWidget):
    """A title with actions beside it, above `body`. `setFocusProxy` says where keys go first."""

    def __init__(self, context: Context, title: str) -> None:
        super().__init__(context)
        self.setAccessibleName(title)
        heading = Label(title, scale=TITLE, bold=True)
        heading.setMinimumHeight(34)
        self._header = row(heading, STRETCH)
        self.body = column()
        whole = column(self._header, self.body, gap=14)
        whole.setStretchFactor(self.body, 1)
        whole.setContentsMargins(MARGIN, 17, MARGIN, 16)
        self.setLayout(whole)

    def add_actions(self, *widgets: QWidget) -> None:
        for widget in widgets:
            self._header.addWidget(widget)

    def _take_change(self, snapshot: Snapshot) -> None:
        """If what had the keyboard goes, Qt would pass it to whatever is next, such as Quit."""
        focused = QApplication.focusWidget()
        was_here = focused is not None and self.isAncestorOf(focused)
        self.refresh(snapshot)
        if was_here and focused and not focused.isVisible():
            self.setFocus()
