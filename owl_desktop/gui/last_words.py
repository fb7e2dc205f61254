"""Started from a menu, Owl has no terminal on which to say why it cannot open."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox

_has_spoken = False


def show_last_words(message: str) -> None:
    """Only the first time: the app and a packaged Owl's launcher may both see the same refusal."""
    global _has_spoken
    if not _has_spoken:
        _has_spoken = True
        _application = QApplication.instance() or QApplication(["owl"])
        box = QMessageBox(QMessageBox.Icon.Critical, "Owl cannot open", message)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.exec()
