"""The bench's jobs, edited in place. What is typed is read as a scenario's file would be."""

from collections.abc import Sequence
from itertools import count
from operator import itemgetter

from msgspec.structs import asdict
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QComboBox,
    QSizePolicy,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from owl_desktop.core.errors import OwlError
from owl_desktop.core.jobs import Backoff
from owl_desktop.gui.theme import Tone
from owl_desktop.gui.widgets.tables.cells import Cell
from owl_desktop.gui.widgets.tables.model import Column, Index, KeyedModel
from owl_desktop.gui.widgets.tables.view import TableView
from owl_desktop.simulator.scenario import BenchJob, read_job

_Row = tuple[int, BenchJob]  # its place is its key, since its name can be edited

# For each key of a job: its column, what it means, and what stands for no value.
_KEYS = {
    "name": (Column("Name", 86, 1), "What the timeline calls it", ""),
    "submit": (Column("Submit", 66), "The tick at which it is first ready", ""),
    "duration": (Column("Duration", 76), "The ticks that an attempt takes", ""),
    "attempts": (
        Column("Attempts", 118, 2),
        "How each attempt goes: ok, error or hang. Later ones are ok.",
        "ok",
    ),
    "retries": (Column("Retries", 66), "How often a failed attempt is tried again", ""),
    "backoff": (Column("Backoff", 122), "Whether the delay doubles with each retry", ""),
    "delay": (Column("Delay", 56), "The ticks before its first retry", ""),
    "timeout": (Column("Timeout", 74), "The ticks that an attempt may take", "none"),
    "cancel": (Column("Cancel", 66), "The tick at which it is cancelled", "never"),
}
_COLUMNS = [column for column, _, _ in _KEYS.values()]
_BACKOFF_COLUMN = list(_KEYS).index("backoff")
_NEW_DURATION = 3


def _as_typed(job: BenchJob) -> dict[str, str]:
    values = asdict(job) | {"attempts": ", ".join(job.attempts)}
    return {key: "" if values[key] is None else str(values[key]) for key in _KEYS}


def _describe(row: _Row) -> list[Cell]:
    typed = _as_typed(row[1])
    return [
        Cell(
            typed[key] or nothing,
            tone=Tone.TEXT if typed[key] else Tone.MUTED,
            bold=key == "name",
            tip=about,
        )
        for key, (_, about, nothing) in _KEYS.items()
    ]


class _Model(KeyedModel[_Row]):
    edited = Signal()
    refused = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(_COLUMNS, itemgetter(0), _describe, parent)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsEditable if index.isValid() else flags

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role == Qt.ItemDataRole.EditRole and index.isValid():
            return list(_as_typed(self.items[index.row()][1]).values())[index.column()]
        return super().data(index, role)

    def setData(self, index: Index, value: object, role: int = Qt.ItemDataRole.EditRole) -> bool:
        if role != Qt.ItemDataRole.EditRole or not index.isValid():
            return False
        jobs, key = [job for _, job in self.items], list(_KEYS)[index.column()]
        old, text = jobs.pop(index.row()), str(value).strip()
        typed = _as_typed(old) | {key: "" if text.lower() == _KEYS[key][2] else text}
        try:
            new = read_job({k: v for k, v in typed.items() if v}, [job.name for job in jobs])
        except OwlError as error:
            self.refused.emit(f"Job “{old.name}”, {error.message}")
            return False
        if new != old:
            jobs.insert(index.row(), new)
            self.set_items(list(enumerate(jobs)))
            self.edited.emit()
        return True


class BenchTable(TableView[_Row]):
    edited = Signal()
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__("Jobs", _COLUMNS, itemgetter(0), _describe, lines=1)
        self.rows = model = _Model(self)
        self.setModel(model)
        model.edited.connect(self.edited)
        model.refused.connect(self.refused)
        self.setItemDelegate(_Editors(self))
        self.setSelectionBehavior(self.SelectionBehavior.SelectItems)
        self.setEditTriggers(self.editTriggers() | self.EditTrigger.SelectedClicked)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 15)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.opened.connect(self._edit_current)

    @property
    def jobs(self) -> tuple[BenchJob, ...]:
        return tuple(job for _, job in self.rows.items)

    def set_jobs(self, jobs: Sequence[BenchJob]) -> None:
        self.rows.set_items(list(enumerate(jobs)))
        self.hug_rows()
        self.updateGeometries()

    def add_job(self) -> None:
        jobs = self.jobs
        names = (f"job-{number}" for number in count(len(jobs) + 1))
        name = next(name for name in names if all(job.name != name for job in jobs))
        self._replace([*jobs, BenchJob(name=name, duration=_NEW_DURATION)], current=len(jobs))

    def remove_job(self) -> None:
        """The current one, or else the last."""
        jobs, row = list(self.jobs), self.currentIndex().row()
        del jobs[row]
        self._replace(jobs, current=min(row, len(jobs) - 1))

    def _replace(self, jobs: Sequence[BenchJob], current: int) -> None:
        self.set_jobs(jobs)
        self.setCurrentIndex(self.rows.index(current, 0))
        self.edited.emit()

    def _edit_current(self) -> None:
        if self.state() is not self.State.EditingState:
            self.edit(self.currentIndex())


class _Editors(QStyledItemDelegate):
    """Paints as every table does."""

    def __init__(self, table: BenchTable) -> None:
        super().__init__(table)
        self._usual = table.itemDelegate()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        self._usual.paint(painter, option, index)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        if index.column() != _BACKOFF_COLUMN:
            return super().createEditor(parent, option, index)
        choices = QComboBox(parent)
        choices.addItems(list(Backoff))
        choices.activated.connect(lambda: self.commitData.emit(choices))
        return choices
