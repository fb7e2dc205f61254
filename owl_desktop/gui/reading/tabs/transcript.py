"""The Transcript tab: a Run's log as a conversation, followed while it grows."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent

from owl_desktop.agents.driver import Entry, EntryKind, Transcript
from owl_desktop.agents.registry import driver_named
from owl_desktop.control.jobs import JobDetail, RunView
from owl_desktop.core.errors import OwlError
from owl_desktop.gui.context import Context
from owl_desktop.gui.reading.tabs.base import Chooser, JobTab
from owl_desktop.gui.reading.tabs.log_pages import (
    PAGE_LINES,
    LogPage,
    ends_back_to,
    page_after,
    page_before,
)
from owl_desktop.gui.reading.tabs.text_search import TextSearch
from owl_desktop.gui.reading.wording import run_title
from owl_desktop.gui.theme import Tone
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.layout import STRETCH, row
from owl_desktop.gui.widgets.reading import Passage, Reading, Style

_FOLLOW_MS = 500
_MOST_LINES_KEPT = 3 * PAGE_LINES
_LOOKS = {
    EntryKind.MESSAGE: (Style.PROSE, "", Tone.TEXT),
    EntryKind.COMMAND: (Style.COMMAND, "$ ", Tone.ACCENT),
    EntryKind.OUTPUT: (Style.OUTPUT, "", Tone.MUTED),
    EntryKind.EDIT: (Style.COMMAND, "Edited ", Tone.GOOD),
    EntryKind.NOTE: (Style.NOTE, "", Tone.MUTED),
    EntryKind.ERROR: (Style.OUTPUT, "", Tone.DANGER),
}


class TranscriptTab(JobTab):
    title = "Transcript"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._run: RunView | None = None
        self._page = LogPage([], 0, 0)
        self._later_ends: list[int | None] = []  # of the pages that "Earlier" has left behind
        self._end: int | None = None  # None on the last page, which follows the log
        self._request: object = None  # the read that is awaited
        self._timer = QTimer(self, interval=_FOLLOW_MS)
        self._timer.timeout.connect(self._follow)
        self.chooser = Chooser("Run")
        self.chooser.activated.connect(self._show_chosen_run)
        self.earlier = Button("Earlier", self._page_back, keys="Alt+PgUp", tip="The page before")
        self.later = Button("Later", self._page_on, keys="Alt+PgDown", tip="The page after")
        self.reading = Reading("Transcript", follows=True)
        self.search = TextSearch(self.reading, "Find in the transcript")
        self.search.ran_out.connect(self._search_earlier)
        self.find_bar = self.search.bar
        self._searching: object = None
        self.body.addWidget(self.search.bar)
        self.body.addLayout(row(self.chooser, STRETCH, self.earlier, self.later))
        self.body.addWidget(self.reading)

    def forget(self) -> None:
        self._run = self._request = None
        self.search.bar.reset()
        self.chooser.clear()
        self.reading.show_passages([])

    def show_job(self, job: JobDetail) -> None:
        if job.runs:
            self.chooser.offer([(run_title(run), run.number) for run in reversed(job.runs)])
            self._show_chosen_run()
            self.show_body()
        else:
            self.say("There is no transcript yet: this Job has had no Run.")

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._time_following()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()
        self._stop_searching()

    def _show_chosen_run(self) -> None:
        if self.job is None:
            return
        before = self._run
        self._run = run = next(r for r in self.job.runs if r.number == self.chooser.currentData())
        if before is None or before.id != run.id:
            self._later_ends = []
            self._open_page(None)
        elif before.outcome != run.outcome and self._end is None:
            self._request = None
            self._follow()
        self._time_following()

    def _time_following(self) -> None:
        if self._run and self._run.outcome is None and self.isVisible():
            self._timer.start()
        else:
            self._timer.stop()

    def _page_back(self) -> None:
        self._later_ends.append(self._end)
        self._open_page(self._page.start)

    def _page_on(self) -> None:
        self._open_page(self._later_ends.pop())

    def _stop_searching(self) -> None:
        self._searching = None

    def _search_earlier(self) -> None:
        if not (self.job and self._run and self._page.start):
            self.search.say_no_more()
            return
        search = self._searching = object()
        self.search.bar.result.setText("Searching earlier pages…")
        log, transcript = Path(self._run.log), driver_named(self.job.driver).transcript()
        text, start = self.search.bar.sought, self._page.start

        def is_wanted() -> bool:
            return self._searching is search and self.search.bar.sought == text

        def work() -> tuple[object, list[int]]:
            return (search, text), ends_back_to(text, log, transcript, is_wanted, start)

        self.context.background.run(work, self._take_search)

    def _take_search(self, result: tuple[object, list[int]]) -> None:
        search, ends = result
        if search != (self._searching, self.search.bar.sought):
            return
        if ends:
            self._later_ends += [self._end, *ends[:-1]]
            self.search.expect_page()
            self._open_page(ends[-1])
        else:
            self.search.say_no_more()

    def _open_page(self, end: int | None) -> None:
        self._stop_searching()
        self._end = end
        self.later.setEnabled(bool(self._later_ends))
        self._read(partial(page_before, end=end), self._show_page)

    def _follow(self) -> None:
        if self._request is not None or self._end is not None:
            return
        if self.reading.document().blockCount() < _MOST_LINES_KEPT and self._page.entries:
            self._read(partial(page_after, start=self._page.end), self._add_page)
        elif self.reading.is_at_end:
            self._open_page(None)

    def _read(self, read: Callable[..., LogPage | None], show: Callable[[LogPage], None]) -> None:
        if self.job is None or self._run is None:
            return
        request = self._request = object()
        transcript: Transcript = driver_named(self.job.driver).transcript()
        work = partial(read, Path(self._run.log), transcript, growing=self._run.outcome is None)
        self.context.background.run(lambda: (request, show, work()), self._take, self._fail)

    def _take(self, result: tuple[object, Callable[[LogPage], None], LogPage | None]) -> None:
        request, show, page = result
        if request is not self._request:
            return
        self._request = None
        if page:
            show(page)
        elif self.reading.is_at_end:
            self._open_page(None)

    def _fail(self, error: OwlError) -> None:
        self._request = None
        self.reading.show_passages([Passage(Style.PROSE, error.message, Tone.DANGER)])

    def _show_page(self, page: LogPage) -> None:
        self._page = page
        self.earlier.setEnabled(page.start > 0)
        for button in (self.earlier, self.later):
            button.setVisible(page.start > 0 or bool(self._later_ends))
        self.reading.show_passages(map(_passage, page.entries) if page.entries else [self._empty()])

    def _add_page(self, page: LogPage) -> None:
        self._page = self._page._replace(end=page.end)
        self.reading.add_passages([_passage(entry) for entry in page.entries])

    def _empty(self) -> Passage:
        if self._page.end:
            text = "Nothing in this part of the log is meant to be read."
        elif self._run and self._run.outcome is None:
            text = "The Agent has said nothing yet."
        else:
            text = "The Agent printed nothing, or its log has been removed."
        return Passage(Style.PROSE, text, Tone.MUTED)


def _passage(entry: Entry) -> Passage:
    style, prefix, tone = _LOOKS[entry.kind]
    return Passage(style, prefix + entry.text, tone)
