"""Starting a Shift on one Account."""

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from owl_desktop.control.app import StartShift
from owl_desktop.core.units import format_duration, parse_duration
from owl_desktop.gui.context import Context
from owl_desktop.gui.widgets.form import Form
from owl_desktop.gui.widgets.form_dialog import FormDialog
from owl_desktop.gui.widgets.labels import Label


class ShiftDialog(FormDialog):
    def __init__(self, parent: QWidget, context: Context, account: str) -> None:
        super().__init__(parent, context, f"Start a Shift on {account}")
        self._account = account
        about = "During a Shift, this Account’s Jobs run even while you use the machine."
        self.body.addWidget(Label(about, wrap=True))
        self.form = Form()
        usual = QLineEdit(format_duration(StartShift().seconds))
        self.length = self.form.add("seconds", "Work for", usual, "Such as 45m or 2h.")
        self.until_empty = self.form.add(
            "until_empty", "", QCheckBox("End sooner if its queue is empty")
        )
        self.show_form(self.form)
        self.add_submit("Start Shift", self._start)
        self.length.setFocus()
        self.length.selectAll()

    def _start(self) -> None:
        seconds, until_empty = (
            parse_duration(self.length.text(), "seconds"),
            self.until_empty.isChecked(),
        )
        self.send(StartShift(seconds=seconds, account=self._account, until_empty=until_empty))
