"""One Project's ready Jobs, each with a tick, and the button that lands the ticked ones."""

from collections.abc import Callable, Iterator
from functools import partial
from operator import attrgetter

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QMenu

from owl_desktop.control.jobs import JobView
from owl_desktop.core.evidence.findings import Code
from owl_desktop.core.evidence.verdict import Level, level_of, own_findings
from owl_desktop.core.evidence.wording import claim_of, in_brief
from owl_desktop.core.jobs import Job
from owl_desktop.core.landing.batches import Batch
from owl_desktop.core.opinions.wording import opinion_in_brief
from owl_desktop.core.projects import Delivery, MergeStyle, Project
from owl_desktop.core.text import counted, joined
from owl_desktop.core.world import World
from owl_desktop.gui import job_actions
from owl_desktop.gui.context import Context
from owl_desktop.gui.icons import ICON_SIZE
from owl_desktop.gui.landing.commands import Lander
from owl_desktop.gui.theme import SMALL, Tone
from owl_desktop.gui.widgets.buttons import Button, action
from owl_desktop.gui.widgets.labels import ElidedLabel, Glyph
from owl_desktop.gui.widgets.layout import Card, Divider, column, row
from owl_desktop.gui.widgets.pills import Badge
from owl_desktop.gui.widgets.tables.cells import CELL_PADDING, Cell
from owl_desktop.gui.widgets.tables.model import Column
from owl_desktop.gui.widgets.tables.view import TableView

_COLUMNS = (Column("Job", 240, stretch=1), Column("Evidence", 240, stretch=1), Column("Open", 36))
_MOST_ROWS = 7  # more scroll within the card, so that what is below it stays near
_MOST_LABELS = 2
_MERGES = {
    MergeStyle.MERGE: "Merge",
    MergeStyle.SQUASH: "Squash and merge",
    MergeStyle.REBASE: "Rebase and merge",
}


class ReadyCard(Card):
    def __init__(self, context: Context, lander: Lander) -> None:
        super().__init__()
        self._context, self._lander = context, lander
        self.heading = ElidedLabel(scale=1.1, bold=True)
        self.note = ElidedLabel(tone=Tone.MUTED, scale=SMALL)
        self.land = _LandButton("", self._land_as_usual, kind="primary")
        self.others = Button("Other ways to accept", icon="chevron-down", icon_only=True)
        self.others.setMenu(menu := QMenu(self.others))
        self.others.setFixedWidth(self.others.sizeHint().height())
        menu.aboutToShow.connect(self._fill_menu)
        self.table = _Ticks(self._describe, self._toggle)
        self.table.opened.connect(lambda job: context.open_job(job.id))
        action(self.table, "Drop", self._drop, "Del", repeats=False)
        words = column(self.heading, self.note, gap=2)
        head = row(Glyph("passed", Tone.GOOD), words, self.land, self.others)
        head.setStretchFactor(words, 1)
        head.setContentsMargins(CELL_PADDING, 10, 14, 10)
        self.body.addLayout(column(head, Divider(), self.table, gap=0))
        self.body.setContentsMargins(4, 0, 4, 4)
        self.setFocusProxy(self.table)

    @property
    def ticked(self) -> list[int]:
        return [job.id for job in self._batch.jobs if self._is_ticked(job)]

    def _is_ticked(self, job: Job) -> bool:
        """Whoever has left comments on a Job probably wants it changed first."""
        return self._context.ticks.get(job.id, not job.drafts)

    def show_batch(self, batch: Batch) -> None:
        self._batch = batch
        count, project = len(batch.jobs), self._project
        said = f"{project.name}: {counted(count, 'Job')} {'is' if count == 1 else 'are'} ready"
        if count > 1 and batch.passes_together:
            self.heading.setText(f"{said}, and pass together on {batch.base}")
        else:
            self.heading.setText(f"{said} for {batch.base}")
        note = "They are not known to pass together."
        if project.delivery is Delivery.MERGE:
            note += " Owl checks that before it merges."
        self.note.say(note if count > 1 and not batch.passes_together else "")
        self.table.setAccessibleName(f"Ready in {project.name}")
        self.table.set_items(batch.jobs)
        # Half a row shows that it scrolls, and a pixel less hides the line below the last.
        cut_row = self.table.row_height // 2 if count > _MOST_ROWS else -1
        self.table.setFixedHeight(self.table.height_for(min(count, _MOST_ROWS)) + cut_row)
        bars = Qt.ScrollBarPolicy
        self.table.setVerticalScrollBarPolicy(
            bars.ScrollBarAsNeeded if count > _MOST_ROWS else bars.ScrollBarAlwaysOff
        )
        label = self._label(project.delivery, project.merge_style)
        self.land.set_label(label, f"{label} (Ctrl+L)")
        for button in (self.land, self.others):
            button.setEnabled(bool(self.ticked) and self._lander.is_free)

    @property
    def _project(self) -> Project:
        return self._context.link.snapshot.world.projects[self._batch.project_id]

    def _label(self, delivery: Delivery, style: MergeStyle) -> str:
        count = len(self.ticked)
        if delivery is Delivery.PULL_REQUEST:
            return f"Open {counted(count, 'pull request')}"
        if delivery is Delivery.KEEP:
            return f"Keep {count:,} {'branch' if count == 1 else 'branches'}"
        return f"{_MERGES[style]} {counted(count, 'Job')}"

    def _land_as_usual(self) -> None:
        self._accept(self._project.delivery, self._project.merge_style)

    def _accept(self, delivery: Delivery, style: MergeStyle, *, check: bool = True) -> None:
        self.table.setFocus()  # the button is about to be disabled
        if delivery is Delivery.MERGE:
            self._lander.land(self.ticked, style, check=check)
        else:
            self._lander.deliver(self.ticked, delivery)

    def _fill_menu(self) -> None:
        menu, project = self.others.menu(), self._project
        menu.clear()
        ways = [(Delivery.MERGE, style) for style in MergeStyle]
        ways += [(each, project.merge_style) for each in (Delivery.PULL_REQUEST, Delivery.KEEP)]
        for way in ways:
            if way != (project.delivery, project.merge_style):
                action(menu, self._label(*way), partial(self._accept, *way))
        unchecked = partial(self._accept, Delivery.MERGE, project.merge_style, check=False)
        action(menu, "Merge without checking the result", unchecked)

    def _toggle(self, job: Job) -> None:
        ticks, is_ticked = self._context.ticks, not self._is_ticked(job)
        ticks[job.id] = is_ticked
        if is_ticked == (not job.drafts):
            del ticks[job.id]  # it is as it began, so later comments untick it again
        self.show_batch(self._batch)

    def _drop(self) -> None:
        if ids := self.table.selected_keys():
            job_actions.drop(self._context, ids)

    def _describe(self, record: Job) -> list[Cell]:
        snapshot = self._context.link.snapshot
        job, is_ticked = snapshot.job(record), self._is_ticked(record)
        facts = joined(f"#{job.id}", size_of(job), not is_ticked and "not ticked")
        icon, tone = ("ticked", Tone.ACCENT) if is_ticked else ("unticked", Tone.MUTED)
        evidence = Cell(
            badges=tuple(_badges(record, job.base, snapshot.world)),
            sub=joined(*job.other_labels[:_MOST_LABELS]),
            tip="\n".join([*(each.text for each in job.evidence), *job.other_labels]),
        )
        title = Cell(job.title, facts, bold=True, icon=icon, icon_tone=tone)
        return [title, evidence, Cell(icon="chevron-right", tip="Read it (Enter)")]


def size_of(job: JobView) -> str:
    changes = job.changes
    if changes is None or not changes.files:
        return ""
    return joined(counted(changes.files, "file"), f"+{changes.added:,} −{changes.removed:,}")


def _badges(job: Job, base: str, world: World) -> Iterator[Badge]:
    """Unsent comments, the strongest good evidence, and then the notes."""
    if job.drafts:
        yield Badge(f"{counted(job.drafts, 'comment')} not sent", Tone.WARNING)
    findings = {each.code: each for each in own_findings(job, world)}
    if findings.pop(Code.CHECKS_CHANGED, None):  # it limits the claim, so it must not be cut off
        yield Badge(in_brief(Code.CHECKS_CHANGED), Tone.WARNING)
    if best := findings.get(Code.TESTS_PROVE_CHANGE) or findings.get(Code.CHECKS_PASSED):
        yield Badge(claim_of(best, base), Tone.GOOD)
    if said := opinion_in_brief(job, world):
        yield Badge(said)
    yield from (Badge(in_brief(code)) for code in findings if level_of(code) is Level.NOTE)


class _LandButton(Button):
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The second click would land the Jobs of the card that has taken this one's place."""


class _Ticks(TableView[Job]):
    """Space, or a click on the box, ticks a Job. A click elsewhere opens it."""

    def __init__(
        self, describe: Callable[[Job], list[Cell]], toggle: Callable[[Job], object]
    ) -> None:
        super().__init__("Ready", _COLUMNS, attrgetter("id"), describe)
        self._toggle = toggle
        self.horizontalHeader().hide()
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        job = self.current()
        end = {Qt.Key.Key_Down: -1, Qt.Key.Key_Up: 0}.get(Qt.Key(event.key()))
        if job and event.key() == Qt.Key.Key_Space:
            self._toggle(job)
        elif job and end is not None and job.id == self.rows.keys[end]:
            event.ignore()  # the page moves on to the next card
        else:
            super().keyPressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        place = event.position().toPoint()
        if (number := self.rowAt(place.y())) >= 0 and event.button() is Qt.MouseButton.LeftButton:
            is_on_box = place.x() < ICON_SIZE + 2 * CELL_PADDING
            (self._toggle if is_on_box else self.opened.emit)(self.rows.items[number])

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Each of its two clicks acts by itself."""
