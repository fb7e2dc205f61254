"""One setting: its name and meaning, and an input that saves as soon as it is left."""

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from owl_desktop.control.app import SetSetting, SettingView
from owl_desktop.core.errors import OwlError
from owl_desktop.core.settings import parse_setting
from owl_desktop.gui.setup.inputs import Picker
from owl_desktop.gui.theme import SMALL, Tone, scaled
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.labels import Label, tooltip
from owl_desktop.gui.widgets.layout import STRETCH, column, holder, restyle, row
from owl_desktop.service.link import Link

_INPUT_WIDTH = 200
_WORDS = {"true": "Yes", "false": "No", "system": "As the system"}


class SettingRow(QWidget):
    def __init__(self, link: Link, key: str, name: str) -> None:
        super().__init__()
        self._link, self._key = link, key
        self._shown = setting = link.snapshot.setting(key)
        self.input = self._make_input(setting)
        self.input.setAccessibleName(name)
        self.input.setAccessibleDescription(setting.about)
        self.input.setToolTip(tooltip(f"{key} in config.toml"))
        self.error = Label(tone=Tone.DANGER, scale=SMALL, wrap=True)
        self.remark = Label(tone=Tone.WARNING, scale=SMALL, wrap=True)
        about = f"Put {name} back to {_words(_text(setting.default))}"
        self.reset = Button(about, self._reset, kind="quiet", icon="restart", icon_only=True)
        policy = self.reset.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.reset.setSizePolicy(policy)
        meaning = Label(setting.about, Tone.MUTED, scale=SMALL, wrap=True)
        notes = meaning, self.remark, self.error
        words = column(STRETCH, Label(name, bold=True), *notes, STRETCH, gap=2)
        slot = holder(row(self.input))
        slot.setFixedWidth(scaled(_INPUT_WIDTH))
        line = row(words, slot, self.reset)
        line.setStretchFactor(words, 1)
        line.setContentsMargins(0, 12, 0, 12)
        self.setLayout(line)
        self._show(setting)

    def show_setting(self, setting: SettingView) -> None:
        """What is being typed stays, unless the setting itself has changed."""
        if setting != self._shown:
            self._show(setting)

    def hideEvent(self, event: QHideEvent) -> None:
        self._save_typed()

    def _make_input(self, setting: SettingView) -> QCheckBox | Picker | QLineEdit:
        if isinstance(setting.value, bool):
            box = QCheckBox()
            box.clicked.connect(lambda: self._save(_text(box.isChecked())))
            return box
        if setting.choices:
            picker = Picker(
                {choice: _WORDS.get(choice, choice.capitalize()) for choice in setting.choices}
            )
            picker.activated.connect(lambda: self._save(picker.value()))
            return picker
        line = QLineEdit(placeholderText=_text(setting.default))
        line.editingFinished.connect(self._save_typed)
        return line

    def _show(self, setting: SettingView) -> None:
        self._shown, text = setting, _text(setting.value)
        if isinstance(self.input, QCheckBox):
            self.input.setChecked(setting.value is True)
            self.input.setText(_words(text))
        elif isinstance(self.input, Picker):
            self.input.choose(text)
        else:
            self.input.setText("" if parse_setting(self._key, text) is None else text)
            self.input.setCursorPosition(0)
        self.reset.setVisible(setting.value != setting.default)
        self.remark.say(setting.remark)
        self._say("")

    def _save_typed(self) -> None:
        if isinstance(self.input, QLineEdit) and self.input.isModified():
            self.input.setModified(False)
            self._save(self.input.text().strip() or _text(self._shown.default))

    def _reset(self) -> None:
        self.input.setFocus()
        self._save(_text(self._shown.default))

    def _save(self, text: str) -> None:
        try:
            parse_setting(self._key, text)
        except OwlError as error:
            self._refused(error)
        else:
            self._link.send(SetSetting(self._key, text), self._show, self._refused)

    def _refused(self, error: OwlError) -> None:
        if not isinstance(self.input, QLineEdit):
            self._show(self._link.snapshot.setting(self._key))
        self._say(error.message)
        self.reset.show()
        if not self.isVisible():
            message = f"{self.input.accessibleName()}: {error.message}"
            self._link.refused.emit(OwlError(message, remedy=error.remedy))

    def _say(self, error: str) -> None:
        self.error.say(error)
        restyle(self.input, "invalid", bool(error))


def _text(value: str | int | bool) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _words(text: str) -> str:
    return _WORDS.get(text, text)
