"""The Changes tab: a Job's diff, with its comments, read marks and ways to look at it."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu

from owl_desktop.control.jobs import JobDetail
from owl_desktop.control.review import FindTest, GetFileText
from owl_desktop.core.errors import OwlError
from owl_desktop.core.jobs import JobState
from owl_desktop.core.review.finding_tests import likeliest_weakened
from owl_desktop.core.review.records import FileText, Lines, Reading, Side
from owl_desktop.core.text import counted, joined
from owl_desktop.gui.context import Context
from owl_desktop.gui.diff.lines import DiffFile, LineKind, unchanged_file, with_more
from owl_desktop.gui.diff.view import DiffView
from owl_desktop.gui.reading.comments import Comments
from owl_desktop.gui.reading.images import Images
from owl_desktop.gui.reading.inputs import FindBar
from owl_desktop.gui.reading.opinions import Opinions
from owl_desktop.gui.reading.source import DiffSource
from owl_desktop.gui.reading.tabs.base import JobTab
from owl_desktop.gui.widgets.buttons import Button, action
from owl_desktop.gui.widgets.layout import holder, row


class ChangesTab(JobTab):
    """It keeps up while out of sight too, since the list of files shows the same diff."""

    title = "Changes"
    wants_showing = Signal()
    filled = Signal()  # while in sight, so the diff can take the keyboard

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.view = DiffView(context.background)
        self.source = DiffSource(context, self)
        self.view.read_source = self.source.read_start
        self.comments = Comments(context, self.view)
        self.opinions = Opinions(context, self.view)
        self.images = Images(context, self.view)
        self.find_bar: FindBar = FindBar("Find in the changes")
        self._matches: list[tuple[int, int]] = []
        self._match = 0
        self._once_loaded: Callable[[], object] | None = None
        self.find_bar.setContentsMargins(0, 10, 0, 0)
        self.body.addWidget(self.find_bar)
        self.body.addWidget(self.view)
        self.body.setContentsMargins(0, 0, 0, 0)
        self.body.setSpacing(0)
        self._add_tools()
        self.source.loaded.connect(self._show)
        self.source.failed.connect(self._fail)
        self.view.more_wanted.connect(self._show_more)
        self.view.read_toggled.connect(self.source.mark)
        self.comments.chosen.connect(self.go_to_path)
        self.opinions.chosen.connect(self.go_to_path)
        for owner in (self.comments, self.opinions, self.images):
            owner.cards_changed.connect(self._place_cards)
        self.find_bar.changed.connect(self._find)
        self.find_bar.stepped.connect(self._step_match)
        self.find_bar.closed.connect(self.view.setFocus)

    def _add_tools(self) -> None:
        self._since = action(self, "Only since your last review", self._choose_scope, "L")
        self._space = action(self, "Ignore white space", self._choose_space, "W")
        self._scope = Button("", kind="tool", tip="Which changes to show")
        self._scope.setMenu(menu := QMenu(self._scope))
        for each in (self._since, self._space):
            each.setCheckable(True)
            menu.addAction(each)
        self._split = Button("Side by side", kind="tool", tip="Side by side (S)")
        self._split.setCheckable(True)
        self._split.toggled.connect(self._set_side_by_side)
        self._split.setChecked(self.context.is_side_by_side)
        action(self, "Side by side, or unified", self._split.toggle, "S")
        self.tools = holder(row(self._scope, self._split, gap=0))
        self._show_scope(None)

    def _set_side_by_side(self, is_on: bool) -> None:
        self.context.is_side_by_side = is_on
        self.view.set_side_by_side(is_on)

    def set_job(self, job: JobDetail | None) -> None:
        if job is None:
            self.comments.show_reading(None, None)
            self.images.show_reading(None, None)
            self.view.show_files(())
            self.find_bar.reset()
            self._show_scope(None)
            self._once_loaded = None
            self.say("")
        self.job = job
        self.opinions.show_reading(job, self.source.reading)
        if job:
            self.show_job(job)
        self.source.set_job(job if job and job.runs else None)

    def show_job(self, job: JobDetail) -> None:
        if not job.runs:
            self.say("Nothing has changed yet: this Job has had no Run.")
        elif self.source.reading is None:
            self.say("Reading the changes…")

    def go_to_file(self, number: int, place: int | None = None) -> None:
        self.show_body()
        self.wants_showing.emit()
        self.view.reveal(number, place)

    def go_to_path(self, path: str, line: int = 0, old: bool = False) -> None:
        """A file or a line that the diff lacks is added to it."""
        if self.source.reading is None:
            self._once_loaded = partial(self.go_to_path, path, line, old)
            return
        number = self.view.diff.number_of(path)
        if number is None:
            self._show_more(unchanged_file(path), 0, line or 1)
            return
        file = self.view.diff.files[number]
        place = file.place_of(line, old=old) if line else None
        if place is not None and file.lines[place].kind is LineKind.GAP and not old:
            self._show_more(file, place, line)
        else:
            self.go_to_file(number, place)

    def go_to_test(self, test: str, side: Side, otherwise: Callable[[], object]) -> None:
        def found(lines: Lines | None) -> None:
            if self.job is None or self.job.id != command.id:
                return
            if lines:
                self.go_to_path(lines.path, lines.first, side is Side.OLD)
            else:
                otherwise()

        if self.job:
            command = FindTest(id=self.job.id, test=test, side=side)
            self.context.link.send(command, found)

    def go_to_changed_tests(self, otherwise: Callable[[], object]) -> None:
        """For evidence that names no test. It goes to the first line that the tests lost."""
        if self.source.reading is None:
            self._once_loaded = partial(self.go_to_changed_tests, otherwise)
            return
        files = self.view.diff.files
        number = likeliest_weakened([file.change for file in files])
        if number is None:
            otherwise()
            return
        lines = enumerate(files[number].lines)
        self.go_to_file(number, next((n for n, at in lines if at.kind is LineKind.REMOVED), None))

    def _show(self, reading: Reading, files: Sequence[DiffFile]) -> None:
        was_empty = self.isVisible() and not self.view.isVisible()
        self.view.show_files(files, {each.diff.change.path for each in reading.files if each.read})
        self.comments.show_reading(self.job, reading)
        self.opinions.show_reading(self.job, reading)
        self.images.show_reading(self.job, reading)
        self._show_scope(reading)
        self._matches = self.view.find_text(self.find_bar.sought)
        if files:
            self.show_body()
            if was_empty:
                self.filled.emit()
        elif reading.since_review:
            self.say("Nothing has changed since your last review.")
        elif self._space.isChecked():
            self.say("Nothing has changed but white space, if that.")
        elif self.job and self.job.state is JobState.ACTIVE:
            self.say("The Agent has changed nothing yet.")
        else:
            self.say("The branch does not differ from its base.")
        then, self._once_loaded = self._once_loaded, None
        if then:
            then()

    def _fail(self, error: OwlError) -> None:
        self.view.show_files(())
        self.say(error.message)

    def _place_cards(self) -> None:
        self.view.set_cards([*self.images.cards, *self.opinions.cards, *self.comments.cards])

    def _show_scope(self, reading: Reading | None) -> None:
        is_since = bool(reading and reading.since_review)
        self._since.setChecked(is_since)
        self._since.setEnabled(bool(reading and reading.last_review))
        scope = "Since your review" if is_since else "All changes"
        self._scope.set_label(f"{joined(scope, self._space.isChecked() and 'no white space')} ▾")

    def _choose_scope(self) -> None:
        self.source.since_review = self._since.isChecked()
        self.source.load()

    def _choose_space(self) -> None:
        self.source.ignore_space = self._space.isChecked()
        self.source.load()

    def _show_more(self, file: DiffFile, place: int, line: int | None = None) -> None:
        job, reading, path = self.job, self.source.reading, file.change.path

        def show(text: FileText) -> None:
            if self.source.is_current(reading, file):
                longer = with_more(file, place, text.lines, line)
                self.source.keep(longer)
                number = self.view.put_file(longer)
                self._matches = self.view.find_text(self.find_bar.sought)
                if line:
                    self.go_to_file(number, longer.place_of(line))

        if job and reading:
            self.context.link.send(GetFileText(id=job.id, path=path, commit=reading.after), show)

    def _find(self, text: str) -> None:
        self._matches, here = self.view.find_text(text), self.view.current_row()
        start = (here.file_number, min(here.places, default=0)) if here else (0, 0)
        self._match = next((n for n, each in enumerate(self._matches) if each >= start), 0)
        if text:
            self._step_match(0)

    def _step_match(self, step: int) -> None:
        if not self._matches:
            self.find_bar.result.setText("No match")
            return
        self._match = (self._match + step) % len(self._matches)
        self.view.reveal(*self._matches[self._match])
        self.find_bar.result.setText(
            f"{self._match + 1:,} of {counted(len(self._matches), 'line')}"
        )
