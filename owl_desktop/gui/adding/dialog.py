"""The form of a Job: a prompt and a Project, with the rest folded away."""

import re

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QPlainTextEdit, QWidget

from owl_desktop.control.snapshot import Snapshot
from owl_desktop.control.writing import Unseen
from owl_desktop.core.errors import OwlError
from owl_desktop.core.jobs import Backoff
from owl_desktop.gui.adding.options import BETWEEN_FILES, TICKED, files_in
from owl_desktop.gui.adding.pickers import TextPicker, project_chooser
from owl_desktop.gui.adding.prompt_box import PromptBox
from owl_desktop.gui.context import Context
from owl_desktop.gui.kept_texts import Texts
from owl_desktop.gui.remedies import RemedyButton
from owl_desktop.gui.theme import SMALL, Tone, scaled
from owl_desktop.gui.widgets.attachments import AttachmentBar
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.dialogs import Dialog
from owl_desktop.gui.widgets.disclosure import Disclosure
from owl_desktop.gui.widgets.feedback import Banner
from owl_desktop.gui.widgets.form import Form
from owl_desktop.gui.widgets.labels import ElidedLabel, show_long_text, tooltip
from owl_desktop.gui.widgets.layout import STRETCH, column, holder, row
from owl_desktop.gui.wording import EXAMPLE_PROMPT

_Input = QLineEdit | QPlainTextEdit | QComboBox | QCheckBox

_EXAMPLE = (
    "What should the Agent do? Nobody can answer its questions, so say what done looks like.\n\n"
    f"{EXAMPLE_PROMPT}\n\nType @ for a file of the repository, or begin with / for a command."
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
_PICKED = ("model", "effort", "base", "after")
_OF_ONE_JOB = ("prompt", "title", "after", "key", "attach")  # the next Job keeps the other fields
_USUAL_PROMPT_HEIGHT = 140
_SHARE_OF_SCREEN = 0.9


class JobDialog(Dialog):
    edited = Signal()
    submitted = Signal(bool)  # whether the user goes on to write another
    activated = Signal()

    def __init__(self, parent: QWidget | None, context: Context, title: str, verb: str) -> None:
        super().__init__(parent, title, width=680)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.inputs: dict[str, _Input] = {}
        self.pickers: dict[str, TextPicker] = {}
        self.changes: QCheckBox | None = None  # whether the uncommitted ones come along
        self._prompt_height = self._lent_height = 0
        self._refitting = QTimer(self, singleShot=True, interval=0)
        self._refitting.timeout.connect(lambda: self._give_prompt(self._prompt_height))
        self._forms = Form(stacked=True), Form(), Form(), Form()
        self._add_essentials(context)
        self._add_options(context.link.snapshot)
        self._add_footer(context, verb)
        self.prompt.setFocus()

    def _add(self, form: Form, field: str, label: str, widget: _Input, tip: str = "") -> None:
        self.inputs[field] = form.add(field, label, widget)
        widget.setToolTip(tooltip(tip))
        if isinstance(widget, QCheckBox):
            widget.toggled.connect(self.edited)
        elif isinstance(widget, QComboBox):
            widget.currentTextChanged.connect(self.edited)
        else:
            widget.textChanged.connect(self.edited)

    def _add_essentials(self, context: Context) -> None:
        writing, choosing = self._forms[:2]
        self.prompt = PromptBox(self, _EXAMPLE)
        self.prompt.outgrown.connect(lambda by: self._give_prompt(self.prompt.height() + by))
        self._add(writing, "prompt", "", self.prompt)
        self.attached = writing.add(
            "attach", "", AttachmentBar(context, self.prompt, self.prompt.take_own)
        )
        self.attached.changing.connect(self._keep_prompt_height)
        self.attached.changed.connect(self.edited)
        self._copy_unseen = RemedyButton(context)
        self.unseen = Banner("", Tone.WARNING, "warning", self._copy_unseen)
        self.unseen.hide()
        self.project = project_chooser(context.link.snapshot)
        self._add(choosing, "project", "Project", self.project)
        manual = QCheckBox("Keep in the Backlog until I start it")
        manual.toggled.connect(self.edited)
        self.inputs["manual"] = manual
        self._switches = column(manual)
        line = row(choosing, self._switches, gap=24)
        line.setStretch(0, 1)
        self.body.addWidget(writing, 1)
        self.body.addWidget(self.unseen)
        self.body.addLayout(line)

    def _add_footer(self, context: Context, verb: str) -> None:
        self.remedy = RemedyButton(context)
        self._note = ElidedLabel(tone=Tone.MUTED, scale=SMALL)
        self.discard = Button("Discard", kind="quiet")
        self.discard.clicked.connect(lambda: self.prompt.setFocus())
        for widget in (self.discard, self._note, self.remedy):
            self.footer.insertWidget(0, widget)
        self.say("")
        self.submit = self.add_primary(verb, lambda: self._submit(writes_another=False))

    def offer_another(self) -> None:
        another = Button(
            "Add and write another",
            lambda: self._submit(writes_another=True),
            keys="Ctrl+Shift+Return",
        )
        self.footer.insertWidget(self.footer.indexOf(self.submit), another)
        self.setTabOrder(self.cancel, another)

    def add_handover(self, conversations: QComboBox, changes: QCheckBox) -> None:
        self._forms[1].add("conversation", "Carry on", conversations)
        self._switches.addWidget(changes)
        self.changes = changes
        changes.toggled.connect(self.edited)
        self.setTabOrder(self.inputs["manual"], conversations)
        self.setTabOrder(conversations, changes)

    def say(self, note: str, *, can_discard: bool = False) -> None:
        self._note.say(note)
        self.discard.setVisible(can_discard)

    def show_unseen(self, unseen: Unseen) -> None:
        if unseen.warning != self.unseen.label.text():
            self._keep_prompt_height()
        self.unseen.set(unseen.warning, Tone.WARNING, "warning")
        self._copy_unseen.set_remedy(unseen.remedy)
        self.unseen.setVisible(bool(unseen.paths))

    def begin_another(self, sent: Texts, note: str) -> None:
        """The user may have begun to type the next prompt while this one was being saved."""
        self._stop_waiting()
        texts = self.texts()
        typed_since = texts["prompt"].removeprefix(sent["prompt"])
        self.fill(texts | dict.fromkeys(_OF_ONE_JOB, "") | {"prompt": typed_since})
        self.say(note)

    def saved_size(self) -> str:
        return f"{self.width()}x{self.prompt.height() + self._lent_height}"

    def restore_size(self, saved: str) -> None:
        size = re.fullmatch(r"([0-9]{1,5})x([0-9]{1,5})", saved)
        width, height = map(int, size.groups()) if size else (0, scaled(_USUAL_PROMPT_HEIGHT))
        self.resize(min(width, self.screen().availableSize().width()), self.sizeHint().height())
        self._give_prompt(height)

    def _give_prompt(self, height: int) -> None:
        """As much of this height as the screen has room for."""
        self._whole.activate()
        room = self.screen().availableGeometry()
        rest = self._whole.totalMinimumHeightForWidth(self.width()) - self.prompt.minimumHeight()
        tallest = max(round(room.height() * _SHARE_OF_SCREEN), self.height())
        self.resize(self.width(), min(rest + height, tallest))
        if self.isVisible() and (beyond := self.frameGeometry().bottom() - room.bottom()) > 0:
            self.move(self.x(), max(self.y() - beyond, room.top()))

    def _keep_prompt_height(self) -> None:
        """Call it before something else in the form comes or goes."""
        if self.isVisible() and not self._refitting.isActive():
            self._prompt_height = self.prompt.height()
            self._refitting.start()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() is QEvent.Type.ActivationChange and self.isActiveWindow():
            self.activated.emit()

    def _add_options(self, snapshot: Snapshot) -> None:
        about, limits = self._forms[2:]
        for field, label, blank, tip in _ABOUT:
            if field in _PICKED:
                self.pickers[field] = TextPicker(blank)
            box = self.pickers[field] if field in _PICKED else QLineEdit(placeholderText=blank)
            self._add(about, field, label, box, tip)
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
        skip = QCheckBox("No second opinion")
        skip.setAccessibleName("No second opinion")
        self._add(limits, "review", "", skip, "The Project’s reviewer does not read this Job.")
        self.more = Disclosure("More options", keys="Ctrl+M")
        self.more.toggled.connect(self._fold)
        self._options = holder(row(column(about, STRETCH), column(limits, STRETCH), gap=24))
        self.body.addWidget(self.more)
        self.body.addWidget(self._options)
        self._options.hide()
        self.edited.connect(self._sum_up_options)

    def _fold(self, is_open: bool) -> None:
        """The options borrow the room that the prompt is not using."""
        if is_open != self._options.isHidden():
            return
        self._keep_prompt_height()
        self._prompt_height += self._lent_height
        self._lent_height = max(self._prompt_height - self.prompt.height_of_text, 0) * is_open
        self._prompt_height -= self._lent_height
        self._options.setVisible(is_open)

    def _sum_up_options(self) -> None:
        """So that nothing that is folded away comes as a surprise."""
        folded = (field for form in self._forms[2:] for field in self.inputs if field in form)
        widgets = [self.inputs[field] for field in folded]
        chosen = [each.accessibleName() for each in widgets if _text_of(each)]
        self.more.summary.setText(f"Set: {', '.join(chosen)}" if chosen else "")

    def texts(self) -> Texts:
        texts = {field: _text_of(widget) for field, widget in self.inputs.items()}
        return texts | {"attach": BETWEEN_FILES.join(self.attached.files())}

    def fill(self, texts: Texts) -> None:
        for field, widget in self.inputs.items():
            _set_text(widget, texts.get(field, ""))
        self.attached.set_files(files_in(texts))

    def show_error(self, error: OwlError) -> None:
        self._stop_waiting()
        form = next((form for form in self._forms if error.field in form), self._forms[0])
        if form in self._forms[2:]:
            self.more.set_open(True)
        form.show_error(error)
        self.remedy.set_remedy(error.remedy)

    def error(self, field: str | None = None) -> str:
        return next((form for form in self._forms if field in form), self._forms[0]).error(field)

    def _stop_waiting(self) -> None:
        self.busy.stop()
        self.submit.setEnabled(True)

    def _submit(self, *, writes_another: bool) -> None:
        if not self.submit.isEnabled():
            return
        for form in self._forms:
            form.clear_errors()
        self.remedy.set_remedy(None)
        self.prompt.setFocus()
        self.prompt.moveCursor(QTextCursor.MoveOperation.End)
        self.submit.setEnabled(False)
        self.busy.start("Saving…")
        self.submitted.emit(writes_another)


def _text_of(widget: _Input) -> str:
    if isinstance(widget, QCheckBox):
        return TICKED if widget.isChecked() else ""
    if isinstance(widget, TextPicker):
        return widget.currentText()
    if isinstance(widget, QComboBox):
        return str(widget.currentData())
    return widget.text() if isinstance(widget, QLineEdit) else widget.toPlainText()


def _set_text(widget: _Input, text: str) -> None:
    if isinstance(widget, QCheckBox):
        widget.setChecked(text == TICKED)
    elif isinstance(widget, TextPicker):
        widget.setCurrentIndex(max(widget.findText(text), 0))
        _set_text(widget.line, text)
    elif isinstance(widget, QComboBox):
        widget.setCurrentIndex(max(widget.findData(text), 0))
    elif isinstance(widget, QLineEdit):
        widget.setText(text)
        widget.setCursorPosition(0)
    else:
        show_long_text(widget, text)
        widget.moveCursor(QTextCursor.MoveOperation.End)
