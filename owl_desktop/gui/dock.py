"""What macOS adds around an app: its icon in the Dock, and its application menu."""

from PySide6.QtCore import QObject, Qt, Signal, Slot
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QMenuBar


class Dock(QObject):
    clicked = Signal()
    quit_chosen = Signal()

    def __init__(self, application: QApplication) -> None:
        super().__init__()
        self._state = application.applicationState()
        application.applicationStateChanged.connect(self._on_state)
        # With no item of Owl's own, the menu's Quit would come as the same QEvent.Quit as a
        # logout does, and a logout must not be held up by a question.
        self.menu_bar = QMenuBar()
        item = self.menu_bar.addMenu("Owl").addAction("Quit Owl")
        item.setMenuRole(QAction.MenuRole.QuitRole)
        item.triggered.connect(self.quit_chosen)

    @Slot(Qt.ApplicationState)
    def _on_state(self, state: Qt.ApplicationState) -> None:
        """Qt tells of a click by calling the app active when it is so already."""
        before, self._state = self._state, state
        if before is state is Qt.ApplicationState.ApplicationActive:
            self.clicked.emit()
