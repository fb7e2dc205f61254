"""A dialog that sends one command, and stays open with the refusal beside its field."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QPlainTextEdit, QScrollArea, QSizePolicy, QWidget

from owl_desktop.control.command import Command, Reply
from owl_desktop.core.errors import OwlError
from owl_desktop.gui.context import Context
from owl_desktop.gui.remedies import RemedyButton
from owl_desktop.gui.theme import SMALL, Tone, font
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.dialogs import Dialog
from owl_desktop.gui.widgets.form import Form
from owl_desktop.gui.widgets.labels import Label
from owl_desktop.gui.widgets.layout import STRETCH, column, holder, scrolling
from owl_desktop.gui.widgets.tabs import Tabs
from owl_desktop.gui.widgets.typed_text import TypedText

_TABBED_WIDTH = 620
_RESTORED = "What you typed before is back. Cancel discards it."


class TextBox(QPlainTextEdit):
    """An input of a few lines, which Tab leaves."""

    def __init__(self, example: str = "", rows: int = 6, *, mono: bool = False) -> None:
        super().__init__(placeholderText=example, tabChangesFocus=True)
        self.setFont(font(SMALL, mono=True) if mono else font())
        self.setFixedHeight(rows * self.fontMetrics().lineSpacing() + 24)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)


class FormDialog(Dialog):
    def __init__(self, parent: QWidget, context: Context, title: str) -> None:
        super().__init__(parent, title, width=520)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.context = context
        self._forms: list[Form] = []
        self._tabs: Tabs | None = None
        self._is_sending = False
        self.remedy = RemedyButton(context)
        self.footer.insertWidget(0, self.remedy)

    @property
    def subject(self) -> str:
        """Tells this form from the others of its kind, for what is typed into it."""
        return self.windowTitle()

    def open(self) -> None:
        """What was typed and then left by Esc or Quit is there again. Cancel discards it."""
        typed = TypedText(self, self.context.drafts, f"{type(self).__name__} {self.subject}")
        self.accepted.connect(typed.forget)
        self.cancel.clicked.connect(typed.forget)
        if typed.was_restored:
            self.body.addWidget(Label(_RESTORED, Tone.MUTED, scale=SMALL))
        super().open()

    def show_form(self, form: Form) -> None:
        self._forms = [form]
        self.body.addWidget(form)

    def show_forms(self, forms: Mapping[str, Form], height: int) -> None:
        """Each on a tab of its own, which scrolls if it must."""
        self._forms = list(forms.values())
        self._tabs = Tabs(self.windowTitle(), {name: _padded(form) for name, form in forms.items()})
        self.body.addWidget(self._tabs)
        self.resize(_TABBED_WIDTH, height)

    def add_submit(self, text: str, submit: Callable[[], object]) -> Button:
        """`submit` reads the inputs and calls `send`. It may raise `OwlError` instead."""
        return self.add_primary(text, partial(self.attempt, submit))

    def attempt(self, step: Callable[[], object]) -> None:
        self._clear_errors()
        try:
            step()
        except OwlError as error:
            self.show_error(error)

    def send(self, command: Command[Reply], then: Callable[[Reply], object] | None = None) -> None:
        """Closes the dialog once the Scheduler has agreed."""
        if not self._is_sending:
            self._is_sending, self._then = True, then
            self.busy.start("Saving…")
            self.context.link.send(command, self._agreed, self._refused)

    def turn_to(self, form: Form) -> None:
        if self._tabs:
            self._tabs.setCurrentIndex(self._forms.index(form))

    def show_error(self, error: OwlError) -> None:
        showing = self._forms[self._tabs.currentIndex() if self._tabs else 0]
        form = next((form for form in self._forms if error.field in form), showing)
        self.turn_to(form)
        form.show_error(error)
        self.remedy.set_remedy(error.remedy)
        if self._tabs:
            QTimer.singleShot(0, self, partial(self._reveal, error.field in form))

    def focus_field(self, field: str | None) -> None:
        """Brings an input into view and gives it the keyboard, as an error in it would."""
        if any(field in form for form in self._forms):
            self.show_error(OwlError("", field=field))
            self._clear_errors()

    def _clear_errors(self) -> None:
        self.remedy.set_remedy(None)
        for form in self._forms:
            form.clear_errors()

    def _reveal(self, is_beside_field: bool) -> None:
        area = self._tabs.currentWidget() if self._tabs else None
        if isinstance(area, QScrollArea):
            if is_beside_field and (field := self.focusWidget()):
                area.ensureWidgetVisible(field, 0, 60)
            else:
                area.verticalScrollBar().setValue(area.verticalScrollBar().maximum())

    def _agreed(self, reply: object) -> None:
        self.accept()
        if self._then:
            self._then(reply)  # type: ignore[arg-type]

    def _refused(self, error: OwlError) -> None:
        self._is_sending = False
        self.busy.stop()
        self.show_error(error)


def _padded(form: Form) -> QScrollArea:
    content = column(form, STRETCH)
    content.setContentsMargins(0, 16, 0, 0)
    return scrolling(holder(content))
