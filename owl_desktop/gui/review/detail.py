"""A Job's detail, which opens in place of a page."""

from PySide6.QtCore import Signal

from owl_desktop.gui.context import Context
from owl_desktop.gui.review.pane import JobPane
from owl_desktop.gui.widgets.buttons import Button


class JobDetailView(JobPane):
    closed = Signal()

    def __init__(self, context: Context) -> None:
        back = Button("Back", kind="quiet", icon="chevron-left", icon_only=True, tip="Back (Esc)")
        super().__init__(context, back)
        self.setAccessibleName("Job detail")
        self.back = back
        back.clicked.connect(self.closed)
        self.setFocusProxy(self.tabs)
