"""Opens the form of a Job, to add one or to change one, and sends what it holds."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from owl_desktop.control.command import Command
from owl_desktop.control.jobs import AddJob, EditJob, JobDetail, ShowJob
from owl_desktop.core.errors import OwlError
from owl_desktop.gui.adding.dialog import JobDialog
from owl_desktop.gui.adding.options import options_from, texts_of
from owl_desktop.gui.context import Context
from owl_desktop.gui.kept_texts import KeptTexts, Texts
from owl_desktop.gui.remedies import RemedyButton

_SAVE_AFTER_MS = 500


class JobEditor(QObject):
    """One form is open at a time. Only a Job written from nothing is the draft."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.dialog: JobDialog | None = None
        self._is_drafting = False
        self._draft = KeptTexts(context.paths.data / "draft.json")
        self._draft.files.failed.connect(context.link.refused)
        self._saving = QTimer(self, singleShot=True, interval=_SAVE_AFTER_MS)
        self._saving.timeout.connect(self._save_draft)

    def add(self, parent: QWidget | None, prompt: str, project: str) -> None:
        def open_form(draft: Texts) -> None:
            texts = {"prompt": prompt} if prompt else draft
            texts = texts | {"project": project or draft.get("project", "")}
            dialog = self._open(parent, "New Job", "Add Job", texts, self._send_new)
            if dialog and not prompt:
                self._is_drafting = True
                dialog.cancel.set_label("Close", "What you have written is kept")
                dialog.edited.connect(self._saving.start)

        self._draft.load(open_form)

    def edit(self, parent: QWidget | None, job_id: int) -> None:
        def open_form(job: JobDetail) -> None:
            before: Texts = {}
            send = partial(self._send_edit, job.id, before)
            if dialog := self._open(parent, f"Edit #{job.id}", "Save", texts_of(job), send):
                before |= dialog.texts()  # as the form holds it, which may differ in newlines

        self._context.link.send(ShowJob(job_id), open_form)

    def close(self) -> None:
        if self.dialog:
            self.dialog.reject()
        self._draft.files.close()

    def _open(
        self,
        parent: QWidget | None,
        title: str,
        verb: str,
        texts: Texts,
        on_submit: Callable[[JobDialog], object],
    ) -> JobDialog | None:
        if self.dialog:
            self.dialog.raise_()
            self.dialog.activateWindow()
            return None
        self.dialog = dialog = JobDialog(
            parent, title, verb, self._context.link.snapshot, on_submit
        )
        remedy = RemedyButton(self._context)
        dialog.footer.insertWidget(0, remedy)
        dialog.remedy_changed.connect(remedy.set_remedy)
        dialog.fill(texts)
        dialog.finished.connect(self._on_closed)
        dialog.open()
        dialog.activateWindow()
        return dialog

    def _on_closed(self) -> None:
        self._save_draft()
        self.dialog, self._is_drafting = None, False

    def _save_draft(self) -> None:
        if self.dialog and self._is_drafting:
            self._draft.save(self.dialog.texts())

    def _send_new(self, dialog: JobDialog) -> None:
        texts, is_draft = dialog.texts(), self._is_drafting

        def on_added(job: JobDetail) -> None:
            if is_draft:
                self._is_drafting = False
                self._draft.save({"project": job.project})
            place = f"at position {job.position}" if job.position else "in the Backlog"
            self._context.toast(f"Added #{job.id} {place}.")

        def command() -> AddJob:
            options = options_from(texts, {})
            return AddJob(prompt=texts["prompt"], project=texts["project"], options=options)

        self._send(dialog, command, on_added)

    def _send_edit(self, job_id: int, before: Texts, dialog: JobDialog) -> None:
        texts = dialog.texts()
        changed = {field: text for field, text in texts.items() if text != before[field]}

        def command() -> EditJob:
            prompt, project = changed.get("prompt"), changed.get("project")
            options = options_from(texts, before)
            return EditJob(id=job_id, prompt=prompt, project=project, options=options)

        self._send(dialog, command, lambda job: self._context.toast(f"Saved #{job.id}."))

    def _send(
        self,
        dialog: JobDialog,
        command: Callable[[], Command[JobDetail]],
        on_done: Callable[[JobDetail], object],
    ) -> None:
        """The form may have been closed by the time the answer comes."""

        def on_reply(job: JobDetail) -> None:
            if job.existed:
                on_refusal(OwlError(f"#{job.id} has this key already.", field="key"))
                return
            on_done(job)
            if self.dialog is dialog:
                dialog.accept()

        def on_refusal(error: OwlError) -> None:
            (dialog.show_error if self.dialog is dialog else self._context.link.refused.emit)(error)

        try:
            self._context.link.send(command(), on_reply, on_refusal)
        except OwlError as error:
            on_refusal(error)
