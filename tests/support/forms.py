"""Filling in the window's forms by their labels, and reading all that it shows."""

from PySide6.QtWidgets import (
    QAbstractButton,
    QCheckBox,
    QComboBox,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
    QTextEdit,
    QWidget,
)

from owl_desktop.gui.widgets.tables.view import TableView
from tests.support.gui import rows

_INPUTS = (QLineEdit, QPlainTextEdit, QComboBox, QSpinBox, QCheckBox)


def input_named(gui, name):
    for widget in (gui.window.shown if gui.front is gui.window else gui.front).findChildren(
        QWidget
    ):
        caption = widget.text() if isinstance(widget, QCheckBox) else None
        if isinstance(widget, _INPUTS) and name in (widget.accessibleName(), caption):
            return widget
    raise AssertionError(f"there is no input {name!r} among {gui.texts()}")


def fill(gui, values):
    """On whichever tab each input is. A choice is given by its words."""
    for name, value in values.items():
        match widget := input_named(gui, name):
            case QLineEdit():
                widget.clear()
                widget.insert(str(value))
            case QPlainTextEdit():
                widget.setPlainText(value)
            case QComboBox():
                assert widget.findText(value) >= 0, f"{name} does not offer {value}"
                widget.setCurrentText(value)
                widget.activated.emit(widget.currentIndex())
            case QSpinBox():
                widget.setValue(value)
            case _ if widget.isChecked() != value:
                widget.click()


def answer(gui, values=None):
    """Fills in the dialog that is opening, sends it, and waits until it has closed."""
    dialog = gui.dialog()
    fill(gui, values or {})
    gui.press("Ctrl+Return")
    gui.wait_until(lambda: gui.front is not dialog, gui.texts)


def seen(gui):
    """Every word in sight in the window, or in the dialog in front of it."""
    return "\n".join(
        text for each in gui.front.findChildren(QWidget) for text in _words(each) if text
    )


def see(gui, text):
    gui.wait_until(lambda: text in seen(gui), lambda: f"{text!r} in:\n{seen(gui)}")


def see_no(gui, text):
    gui.wait_until(lambda: text not in seen(gui), lambda: f"{text!r} to leave:\n{seen(gui)}")


def _words(widget):
    if not widget.isVisible():
        return []
    match widget:
        case QLabel() | QLineEdit() | QAbstractButton():
            return [widget.text()]
        case QTextEdit() | QPlainTextEdit():
            return [widget.toPlainText()]
        case TableView():
            return [" | ".join(row) for row in rows(widget)]
    return [widget.accessibleName()]
