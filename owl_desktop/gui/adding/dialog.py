"""The form of a Job: a prompt and a Project, with the rest folded away."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QPlainTextEdit, QWidget

from owl_desktop.control.snapshot import Snapshot
from owl_desktop.core.errors import OwlError
from owl_desktop.core.jobs import Backoff
from owl_desktop.gui.adding.options import TICKED
from owl_desktop.gui.kept_texts import Texts
from owl_desktop.gui.widgets.dialogs import Dialog
from owl_desktop.gui.widgets.disclosure import Disclosure
from owl_desktop.gui.widgets.form import Form
from owl_desktop.gui.widgets.labels import show_long_text, tooltip
from owl_desktop.gui.widgets.layout import STRETCH, column, holder, row
from owl_desktop.gui.wording import EXAMPLE_PROMPT

_Input = QLineEdit | QPlainTextEdit | QComboBox | QCheckBox

_EXAMPLE = (
    "What should the Agent do? Nobody can answer its questions, so say what done looks like.\n\n"
    f"{EXAMPLE_PROMPT}"
)
_ABOUT = (  # field, label, what a blank means, tooltip
    ("title", "Title", "The prompt's first line", ""),
    ("model", "Model", "The tool's own", "As the coding tool names it."),
    ("effort", "Effort", "The tool's own", "Such as low, medium or high."),
    ("base", "Base branch", "The Project's", "The branch that the work starts from."),
    ("after", "After Job", "None, or such as #7", "Waits for that Job, and builds on its branch."),
    ("key", "Unique key", "None", "Stops duplicates: no second Job with this key is added."),
)
_LIMITS = (  # each is also a setting, which says what a blank means
    ("ttl", "Runs allowed", "Every attempt is a Run. With none left, the Job waits for you."),
    ("retries", "Retries", "How often in a row a failed Run is tried again."),
    ("retry_delay", "Retry delay", "The wait before the first retry, such as 2m."),
    ("timeout", "Timeout", "The working time that each Run may take, such as 1h30m."),
)


class JobDialog(Dialog):
    edited = Signal()
    remedy_changed = Signal(object)  # that of the error on show, or None

    def __init__(
        self,
        parent: QWidget | None,
        title: str,
        verb: str,
        snapshot: Snapshot,
        on_submit: Callable[["JobDialog"], object],
    ) -> None:
        super().__init__(parent, title, width=680)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.inputs: dict[str, _Input] = {}
        self._forms = Form(stacked=True), Form(), Form(), Form()
        self._on_submit = on_submit
        self._add_essentials(snapshot)
        self._add_options(snapshot)
        self.submit = self.add_primary(verb, self._submit)
        self.inputs["prompt"].setFocus()

    def _add(self, form: Form, field: str, label: str, widget: _Input, tip: str = "") -> None:
        self.inputs[field] = form.add(field, label, widget)
        widget.setToolTip(tooltip(tip))
        if isinstance(widget, QCheckBox):
            widget.toggled.connect(self.edited)
        elif isinstance(widget, QComboBox):
            widget.currentIndexChanged.connect(self.edited)
        else:
            widget.textChanged.connect(self.edited)

    def _add_essentials(self, snapshot: Snapshot) -> None:
        writing, choosing = self._forms[:2]
        prompt = QPlainTextEdit(placeholderText=_EXAMPLE, tabChangesFocus=True)
        prompt.setAccessibleName("Prompt")
        prompt.setMinimumHeight(96)
        self._add(writing, "prompt", "", prompt)
        self._add(choosing, "project", "Project", project_chooser(snapshot))
        manual = QCheckBox("Keep in the Backlog until I start it")
        manual.toggled.connect(self.edited)
        self.inputs["manual"] = manual
        line = row(choosing, manual, gap=24)
        line.setStretch(0, 1)
        self.body.addWidget(writing, 1)
        self.body.addLayout(line)

    def _add_options(self, snapshot: Snapshot) -> None:
        about, limits = self._forms[2:]
        for field, label, blank, tip in _ABOUT:
            self._add(about, field, label, QLineEdit(placeholderText=blank), tip)
        for field, label, tip in _LIMITS:
            blank = str(snapshot.setting(field).value)
            self._add(limits, field, label, QLineEdit(placeholderText=blank), tip)
        backoff = QComboBox()
        backoff.addItem(f"As in Settings ({snapshot.world.settings.backoff})", "")
        for each in Backoff:
            backoff.addItem(each.capitalize(), each.value)
        self._add(
            limits, "backoff", "Backoff", backoff, "Whether the wait doubles with each retry."
        )
        plan = QCheckBox("Plan first")
        plan.setAccessibleName("Plan first")
        self._add(
            limits, "plan", "", plan, "The first Run only writes a plan, for the next to follow."
        )
        self.more = Disclosure("More options", keys="Ctrl+M")
        self.more.toggled.connect(self._fold)
        self._options = holder(row(column(about, STRETCH), column(limits, STRETCH), gap=24))
        self.body.addWidget(self.more)
        self.body.addWidget(self._options)
        self._options.hide()
        self.edited.connect(self._sum_up_options)

    def _fold(self, is_open: bool) -> None:
        self._options.setVisible(is_open)
        if not is_open:
            QTimer.singleShot(0, self, self.adjustSize)

    def _sum_up_options(self) -> None:
        """So that nothing that is folded away comes as a surprise."""
        folded = (field for form in self._forms[2:] for field in self.inputs if field in form)
        widgets = [self.inputs[field] for field in folded]
        chosen = [each.accessibleName() for each in widgets if _text_of(each)]
        self.more.summary.setText(f"Set: {', '.join(chosen)}" if chosen else "")

    def texts(self) -> Texts:
        return {field: _text_of(widget) for field, widget in self.inputs.items()}

    def fill(self, texts: Texts) -> None:
        for field, widget in self.inputs.items():
            _set_text(widget, texts.get(field, ""))

    def show_error(self, error: OwlError) -> None:
        self.busy.stop()
        self.submit.setEnabled(True)
        form = next((form for form in self._forms if error.field in form), self._forms[0])
        if form in self._forms[2:]:
            self.more.set_open(True)
        form.show_error(error)
        self.remedy_changed.emit(error.remedy)

    def error(self, field: str | None = None) -> str:
        return next((form for form in self._forms if field in form), self._forms[0]).error(field)

    def _submit(self) -> None:
        for form in self._forms:
            form.clear_errors()
        self.remedy_changed.emit(None)
        self.inputs["prompt"].setFocus()
        self.submit.setEnabled(False)
        self.busy.start("Saving…")
        self._on_submit(self)


def project_chooser(snapshot: Snapshot) -> QComboBox:
    chooser = QComboBox()
    chooser.setAccessibleName("Project")
    chooser.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    chooser.setMinimumContentsLength(16)
    for project in snapshot.projects():
        chooser.addItem(f"{project.name}  ·  {project.account}", project.name)
    return chooser


def _text_of(widget: _Input) -> str:
    if isinstance(widget, QCheckBox):
        return TICKED if widget.isChecked() else ""
    if isinstance(widget, QComboBox):
        return str(widget.currentData())
    return widget.text() if isinstance(widget, QLineEdit) else widget.toPlainText()


def _set_text(widget: _Input, text: str) -> None:
    if isinstance(widget, QCheckBox):
        widget.setChecked(text == TICKED)
    elif isinstance(widget, QComboBox):
        widget.setCurrentIndex(max(widget.findData(text), 0))
    elif isinstance(widget, QLineEdit):
        widget.setText(text)
        widget.setCursorPosition(0)
    else:
        show_long_text(widget, text)
        widget.moveCursor(QTextCursor.MoveOperation.End)
