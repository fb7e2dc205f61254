"""The Changes tab: fetches a Job's diff and shows it."""

from functools import partial

from owl_desktop.control.jobs import GetDiff, JobDetail
from owl_desktop.core.errors import OwlError
from owl_desktop.core.jobs import JobState
from owl_desktop.core.work import FileDiff
from owl_desktop.gui.context import Context
from owl_desktop.gui.review.diff_lines import DiffFile, parse_file
from owl_desktop.gui.review.diff_view import DiffView
from owl_desktop.gui.review.tab import JobTab


class ChangesTab(JobTab):
    title = "Changes"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._wanted: object = None  # says which diff is on show, or on its way
        self.view = DiffView(context.background)
        self.body.addWidget(self.view)
        self.body.setContentsMargins(0, 4, 0, 0)

    def forget(self) -> None:
        self._wanted = None
        self.view.show_files(())

    def show_job(self, job: JobDetail) -> None:
        if not job.runs:
            self.say("Nothing has changed yet: this Job has had no Run.")
            return
        wanted = (job.id, job.changes, job.run and job.run.phase)
        if wanted != self._wanted:
            self._wanted = wanted
            if not self.view.diff.files:
                self.say("Reading the changes…")
            self.context.link.send(
                GetDiff(job.id), partial(self._parse, wanted), partial(self._fail, wanted)
            )

    def _parse(self, wanted: object, diffs: tuple[FileDiff, ...]) -> None:
        if wanted == self._wanted:
            self.context.background.run(lambda: (wanted, list(map(parse_file, diffs))), self._show)

    def _show(self, result: tuple[object, list[DiffFile]]) -> None:
        wanted, files = result
        if wanted != self._wanted:
            return
        self.view.show_files(files)
        if files:
            self.show_body()
        elif self.job and self.job.state is JobState.ACTIVE:
            self.say("The Agent has committed nothing yet.")
        else:
            self.say("The branch does not differ from its base.")

    def _fail(self, wanted: object, error: OwlError) -> None:
        if wanted == self._wanted:
            self._wanted = None
            self.say(error.message)
