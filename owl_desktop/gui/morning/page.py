"""The night in one screen: what is ready to land, and what needs a closer look."""

from functools import partial
from itertools import pairwise

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer, Slot
from PySide6.QtGui import QFocusEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QWidget

from owl_desktop.control.app import GetReport, Report
from owl_desktop.control.snapshot import Snapshot
from owl_desktop.core.errors import OwlError
from owl_desktop.core.jobs import AWAITING_DECISION, JobState
from owl_desktop.core.landing.batches import Batch, sort_for_landing
from owl_desktop.core.landing.lineups import lineups
from owl_desktop.gui.context import Context
from owl_desktop.gui.inquiry import Inquiry
from owl_desktop.gui.landing import progress
from owl_desktop.gui.landing.commands import Lander, rehearse
from owl_desktop.gui.landing.progress_line import ProgressLine
from owl_desktop.gui.morning import night
from owl_desktop.gui.morning.closer import CloserList
from owl_desktop.gui.morning.ready import ReadyCard
from owl_desktop.gui.morning.result import ResultView
from owl_desktop.gui.theme import Tone
from owl_desktop.gui.widgets.buttons import Button, action
from owl_desktop.gui.widgets.feedback import EmptyState
from owl_desktop.gui.widgets.labels import Label, tooltip
from owl_desktop.gui.widgets.layout import STRETCH, column, holder, scrolling
from owl_desktop.gui.widgets.page import Page

_CARDS_PER_TURN = 2


class ReviewPage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "Review")
        self.order: list[int] = []  # the Jobs on the page, from the top
        self.ready: dict[tuple[int, str], ReadyCard] = {}  # by Project and base
        self._place = 0  # of the card that last had the keyboard
        self._report = Inquiry(self, self._show_report, self._fail_report)
        self._refreshing = QTimer(self, singleShot=True)
        self._refreshing.timeout.connect(self._refresh_now)
        self._revealing = QTimer(self, singleShot=True)
        self._revealing.timeout.connect(self._reveal)
        self._lander = Lander(context, self)
        self._lander.changed.connect(self._follow_lander)
        tip = "Merge the Jobs in a checkout of Owl’s own, and run the checks. No branch changes."
        self.rehearse = Button(
            "Rehearse the merge", partial(rehearse, context), keys="Ctrl+T", tip=tip
        )
        self.read = Button("Read them one by one", self._read_first, keys="Ctrl+O")
        self.add_actions(self.rehearse, self.read)
        self._lay_out()
        land = action(self, "Accept the ticked Jobs", self._land, "Ctrl+L", repeats=False)
        land.setShortcutContext(Qt.ShortcutContext.WindowShortcut)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow_focus)

    def _lay_out(self) -> None:
        context = self.context
        self.summary = Label(tone=Tone.MUTED, wrap=True)
        self.lost_time = Label(tone=Tone.WARNING, wrap=True)
        self.lost_time.hide()
        self.progress = ProgressLine(context)
        self.result = ResultView(context, self._lander)
        self._ready = column()
        self._closer_heading = Label("Look closer", scale=1.1, bold=True)
        self._closer_heading.setContentsMargins(0, 8, 0, 0)
        self.closer = CloserList(context)
        self.stuck = CloserList(context)
        lists = column(self.closer, self.stuck, gap=8)
        self.empty = EmptyState(
            "review",
            "Nothing to review",
            "Finished work waits here for your decision, with Owl’s evidence on it. "
            "Queue a Job, and Owl will start on it when you step away.",
            Button("New Job", context.new_job, kind="primary"),
        )
        cards = column(self.result, self._ready, self._closer_heading, lists, STRETCH)
        cards.insertWidget(cards.count() - 1, self.empty, 100)
        self._content = holder(cards)
        self._area = scrolling(self._content)
        self._content.keyPressEvent = self._step  # type: ignore[method-assign]
        self.body.addLayout(column(self.summary, self.lost_time, gap=4))
        self.body.addWidget(self.progress)
        self.body.addWidget(self._area, 1)

    def refresh(self, snapshot: Snapshot) -> None:
        focused, place, before = QApplication.focusWidget(), self._place, self._cards()
        was_here = focused is not None and (focused is self or self.isAncestorOf(focused))
        batches, others = sort_for_landing(snapshot.world)
        stuck = sorted(snapshot.stuck, key=lambda job: (job.state is not JobState.BLOCKED, job.id))
        groups = (*(each.jobs for each in batches), others, stuck)
        self.order = [job.id for jobs in groups for job in jobs]
        self._show_batches(batches)
        self.closer.show_jobs(others, most_new=_CARDS_PER_TURN)
        self.stuck.show_jobs(stuck, most_new=_CARDS_PER_TURN if self.closer.is_complete else 0)
        if not (self.closer.is_complete and self.stuck.is_complete):
            self._refreshing.start()
        self._closer_heading.setVisible(bool(others or stuck))
        self.empty.setVisible(not self.order)
        self.read.setVisible(len(self.order) > 1)
        self.result.show_result(self._lander.result)
        landing = self._lander.progress or progress.of_landing(snapshot)
        under_way = landing or progress.of_rehearsals(snapshot)
        self.progress.show_progress(under_way)
        self.rehearse.setVisible(any(lineups(snapshot.world)) and not under_way)
        self._ask_for_report(snapshot)
        if self._cards() != before:
            self._order_tabs()
        if was_here and focused and (focused is self or not focused.isVisible()):
            self._place = place
            self._focus_card()

    def showEvent(self, event: QShowEvent) -> None:
        self._report.forget()
        super().showEvent(event)

    def event(self, event: QEvent) -> bool:
        if event.type() is QEvent.Type.WindowActivate:  # the user may be back from moving a base
            self._report.forget()
            self._ask_for_report(self.context.link.snapshot)
        return super().event(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._focus_card()

    def _take_change(self, snapshot: Snapshot) -> None:
        """A burst of changes costs one refresh, which looks after the keyboard itself."""
        self._refreshing.start()

    def _refresh_now(self) -> None:
        self.refresh(self.context.link.snapshot)

    def _show_batches(self, batches: list[Batch]) -> None:
        old, self.ready = self.ready, {}
        for place, batch in enumerate(batches):
            key = batch.project_id, batch.base
            if (card := old.pop(key, None)) is None:
                self._ready.insertWidget(place, card := ReadyCard(self.context, self._lander))
            self.ready[key] = card
            card.show_batch(batch)
            card.show()
        for card in old.values():
            self._ready.removeWidget(card)
            card.hide()
            card.deleteLater()

    def _cards(self) -> list[QWidget]:
        return [*self.ready.values(), *self.closer.cards.values(), *self.stuck.cards.values()]

    def _order_tabs(self) -> None:
        """Qt would follow the order in which the cards were made."""
        stops = [
            each
            for card in self._cards()
            for each in (card, *card.findChildren(QWidget))
            if each.focusPolicy() & Qt.FocusPolicy.TabFocus and not each.focusProxy()
        ]
        for first, second in pairwise([self.read, *stops]):
            self.setTabOrder(first, second)

    def _focus_card(self) -> None:
        """The one that had the keyboard, or the one that has taken its place."""
        if cards := self._cards():
            cards[min(self._place, len(cards) - 1)].setFocus()
        else:
            self.setFocus()

    def _step(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}.get(Qt.Key(event.key()))
        if step is None:
            event.ignore()
        elif 0 <= self._place + step < len(cards := self._cards()):
            if isinstance(card := cards[self._place + step], ReadyCard):
                card.table.select(card.table.rows.keys[0 if step > 0 else -1])
            card.setFocus()

    @Slot(QWidget, QWidget)
    def _follow_focus(self, _old: QWidget | None, new: QWidget | None) -> None:
        if new is None or not self._content.isAncestorOf(new):
            return
        for place, card in enumerate(self._cards()):
            holds_focus = card is new or card.isAncestorOf(new)
            self._place = place if holds_focus else self._place
            if isinstance(card, ReadyCard) and not holds_focus:
                card.table.clearSelection()
            elif isinstance(card, ReadyCard) and not card.table.selected_keys():
                card.table.select(card.table.rows.keys[0])
        if not QApplication.mouseButtons():  # or it would slide from under the pointer
            self._revealing.start()  # once the cards are laid out

    def _reveal(self) -> None:
        """Shows the whole card that has the keyboard, or else the part of it that does."""
        part = self.focusWidget()
        if part is None or not self._content.isAncestorOf(part):
            return
        room = self._area.viewport().height()
        holders = (card for card in self._cards() if card.isAncestorOf(part))
        shown = next((card for card in holders if card.height() <= room), part)
        half = min(shown.height(), room) // 2
        self._area.ensureVisible(0, shown.mapTo(self._content, QPoint()).y() + half, 0, half)

    def _land(self) -> None:
        """Only the card that has the keyboard, since another may be out of sight."""
        cards = list(self.ready.values())
        if self._place < len(cards):
            cards[self._place].land.click()
        elif cards:
            cards[0].setFocus()

    def _read_first(self) -> None:
        self.context.open_job(self.order[0])

    def _follow_lander(self) -> None:
        self._refresh_now()
        if self._lander.result:
            self._area.verticalScrollBar().setValue(0)

    def _ask_for_report(self, snapshot: Snapshot) -> None:
        undecided = [(job.id, job.state) for job in snapshot.in_state(*AWAITING_DECISION)]
        open_runs = [run.id for run in snapshot.world.runs]
        self._report.ask(GetReport(list_jobs=False), (undecided, open_runs))

    def _show_report(self, report: Report) -> None:
        self.summary.setText(night.summary(report))
        self.summary.setToolTip(tooltip(night.details(report)))
        self.lost_time.say(night.lost_time(report))
        self.lost_time.setToolTip(tooltip("\n".join(each.text for each in report.lost_time)))

    def _fail_report(self, error: OwlError) -> None:
        self.summary.setText(error.message)
