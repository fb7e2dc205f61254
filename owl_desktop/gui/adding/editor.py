"""Opens the form of a Job, to add one or to change one, and sends what it holds."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from owl_desktop.control.command import Command
from owl_desktop.control.jobs import AddJob, EditJob, JobDetail, ShowJob
from owl_desktop.core.errors import OwlError
from owl_desktop.gui.adding.assistance import Assistance
from owl_desktop.gui.adding.dialog import JobDialog
from owl_desktop.gui.adding.drafting import LAST_FORM, EditDraft, NewJobDraft
from owl_desktop.gui.adding.handover import HandoverChooser
from owl_desktop.gui.adding.options import files_in, options_from, texts_of
from owl_desktop.gui.context import Context
from owl_desktop.gui.drafts import Drafts


class JobEditor(QObject):
    """One form is open at a time."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.dialog: JobDialog | None = None
        self._drafts = Drafts(context.paths.data / "draft.json")
        self._drafts.failed.connect(context.link.refused)

    def add(self, parent: QWidget | None, prompt: str, project: str) -> None:
        def open_form() -> None:
            if dialog := self._new_form(parent, "New Job", "Add Job"):
                dialog.cancel.set_label("Close", "What you have written is kept")
                dialog.offer_another()
                draft = NewJobDraft(self._context, self._drafts, dialog, prompt, project)
                handover = HandoverChooser(self._context, dialog)
                dialog.submitted.connect(partial(self._send_new, dialog, draft, handover))
                self._open(dialog, None)

        self._drafts.load(open_form)

    def edit(self, parent: QWidget | None, job_id: int) -> None:
        def open_form(job: JobDetail) -> None:
            if dialog := self._new_form(parent, f"Edit #{job.id}", "Save"):
                draft = EditDraft(self._drafts, dialog, job.id, texts_of(job))
                dialog.submitted.connect(lambda: self._send_edit(dialog, draft, job))
                self._open(dialog, job.id)

        self._drafts.load(lambda: self._context.link.send(ShowJob(job_id), open_form))

    def close(self) -> None:
        if self.dialog:
            self.dialog.reject()
        self._drafts.close()

    def _new_form(self, parent: QWidget | None, title: str, verb: str) -> JobDialog | None:
        if self.dialog:
            self.dialog.raise_()
            self.dialog.activateWindow()
            return None
        self.dialog = JobDialog(parent, self._context, title, verb)
        return self.dialog

    def _open(self, dialog: JobDialog, job_id: int | None) -> None:
        Assistance(self._context, dialog, job_id)
        dialog.finished.connect(partial(self._on_closed, dialog))
        dialog.restore_size(self._drafts.forms.get(LAST_FORM, {}).get("size", ""))
        dialog.open()
        dialog.activateWindow()

    def _on_closed(self, dialog: JobDialog, _result: int) -> None:
        last = self._drafts.forms.get(LAST_FORM, {})
        self._drafts.keep(LAST_FORM, last | {"size": dialog.saved_size()})
        self.dialog = None

    def _send_new(
        self, dialog: JobDialog, draft: NewJobDraft, handover: HandoverChooser, writes_another: bool
    ) -> None:
        texts = dialog.texts()

        def on_added(job: JobDetail) -> None:
            place = f"at position {job.position}" if job.position else "in the Backlog"
            said = f"Added #{job.id} {place}. {job.warning}".strip()
            draft.sent()
            if writes_another and self.dialog is dialog:
                handover.clear()
                dialog.begin_another(texts, said)
            else:
                self._finish(dialog, said)

        def command() -> AddJob:
            options = options_from(texts, {})
            return AddJob(
                prompt=texts["prompt"],
                project=texts["project"],
                options=options,
                attach=files_in(texts),
                handover=handover.options(),
            )

        self._send(dialog, command, on_added)

    def _send_edit(self, dialog: JobDialog, draft: EditDraft, old: JobDetail) -> None:
        texts, changed = dialog.texts(), draft.changed()

        def on_saved(job: JobDetail) -> None:
            draft.sent()
            self._finish(dialog, f"Saved #{job.id}. {job.warning}".strip())

        def command() -> EditJob:
            prompt, project = changed.get("prompt"), changed.get("project")
            options = options_from(texts, draft.before)
            files, kept = files_in(texts), files_in(draft.before)
            return EditJob(
                id=old.id,
                prompt=prompt,
                project=project,
                options=options,
                attach=tuple(file for file in files if file not in kept),
                detach=tuple(each.name for each in old.attachments if each.path not in files),
            )

        self._send(dialog, command, on_saved)

    def _finish(self, dialog: JobDialog, said: str) -> None:
        self._context.toast(said)
        if self.dialog is dialog:
            dialog.accept()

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
            else:
                on_done(job)

        def on_refusal(error: OwlError) -> None:
            (dialog.show_error if self.dialog is dialog else self._context.link.refused.emit)(error)

        try:
            self._context.link.send(command(), on_reply, on_refusal)
        except OwlError as error:
            on_refusal(error)
