"""The queue's own table, whose rows can be moved by mouse or keys.

The drag is followed here rather than by Qt's drag and drop, which remembers rows by number and
gives up when the model changes. This remembers Jobs, and works out the place when it ends.
"""

from collections import deque
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QApplication, QWidget

from owl_desktop.control.jobs import JobView, MoveJobs
from owl_desktop.core.actions import Action
from owl_desktop.core.errors import OwlError
from owl_desktop.gui import job_actions
from owl_desktop.gui.context import Context
from owl_desktop.gui.queue.table import JobTable
from owl_desktop.gui.theme import colours
from owl_desktop.gui.widgets.tables.cells import Cell

_EDGE = 24  # a drag this near the top or bottom scrolls
_SCROLL_MS = 30

# From the selected rows and the number of rows, the gap to move to. Gap n is above row n.
_Move = Callable[[list[int], int], int]
_MOVES: tuple[tuple[str, str, _Move], ...] = (
    ("Move up", "Alt+Up", lambda rows, count: max(rows[0] - 1, 0)),
    ("Move down", "Alt+Down", lambda rows, count: rows[-1] + 2),
    ("Move to the top", "Alt+Home", lambda rows, count: 0),
    ("Move to the bottom", "Alt+End", lambda rows, count: count),
)


class QueueTable(JobTable):
    drag_changed = Signal()  # one began or ended, or reached or left the Backlog

    def __init__(self, context: Context, backlog: QWidget) -> None:
        """A Job that is dragged onto `backlog` moves there."""
        self._backlog = backlog
        self.can_reorder = True
        self._pressed: tuple[int, QPoint] | None = None  # a Job, and where
        self._pointer: QPoint | None = None  # during a drag
        self._dragged: list[int] = []
        self._moves: deque[_Move] = deque()
        super().__init__(context, "Queue", manual=False)
        self._scrolling = QTimer(self, interval=_SCROLL_MS)
        self._scrolling.timeout.connect(self._scroll_at_edge)

    @property
    def is_dragging(self) -> bool:
        return self._pointer is not None

    @property
    def is_over_backlog(self) -> bool:
        if self._pointer is None or not self._backlog.isVisible():
            return False
        return self._backlog.rect().contains(
            self._backlog.mapFromGlobal(self.viewport().mapToGlobal(self._pointer))
        )

    def _grip(self, job: JobView) -> Cell:
        if not self.can_reorder:
            return Cell(tip="Clear the filter to reorder.")
        return Cell(icon="grip", tip="Drag it, or press Alt+Up or Alt+Down.")

    def _add_moves(self) -> None:
        self._move_actions = [
            self._offer(text, partial(self._request, move), keys) for text, keys, move in _MOVES
        ]

    def _fit_actions(self) -> None:
        super()._fit_actions()
        for each in self._move_actions:
            each.setEnabled(self.can_reorder and any(self._allowing(Action.REORDER)))

    def _request(self, move: _Move) -> None:
        """Each waits for the one before, so that quick key presses all count."""
        self._moves.append(move)
        if len(self._moves) == 1:
            self._make_next_move()

    def _make_next_move(self) -> None:
        if rows := self.selected_rows():
            gap = self._moves[0](rows, len(self.rows.keys))
            command = self._command(self.selected_keys(), gap)
            self._context.link.send(command, self._after_move, self._after_refusal)
        else:
            self._moves.clear()

    def _after_move(self, _reply: None) -> None:
        self._moves.popleft()
        self.scrollTo(self.currentIndex())
        if self._moves:
            self._make_next_move()

    def _after_refusal(self, error: OwlError) -> None:
        self._moves.clear()
        self._context.link.refused.emit(error)

    def _command(self, ids: list[int], gap: int) -> MoveJobs:
        moved, below = set(ids), self.rows.items[gap:]
        return MoveJobs(tuple(ids), next((job.id for job in below if job.id not in moved), None))

    def _gap_at(self, point: QPoint) -> int:
        y = min(max(point.y(), 0), self.viewport().height()) + self.verticalOffset()
        return min(round(y / self.row_height), len(self.rows.keys))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        row = self.rowAt(point.y())
        is_plain = event.button() is Qt.MouseButton.LeftButton and not event.modifiers()
        self._end_drag()
        if is_plain and row >= 0 and self.can_reorder:
            self._pressed = self.rows.items[row].id, point
            if row in self.selected_rows():
                return  # the other selected rows may be about to go with it
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None:
            return
        point = event.position().toPoint()
        distance = (point - self._pressed[1]).manhattanLength()
        if self._pointer is None and distance >= QApplication.startDragDistance():
            is_there = self._pressed[0] in self.selected_keys()
            self._dragged = self.selected_keys() if is_there else []
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
            self._scrolling.start()
        if self._scrolling.isActive():
            before, self._pointer = (self.is_dragging, self.is_over_backlog), point
            self.viewport().update()
            if before != (self.is_dragging, self.is_over_backlog):
                self.drag_changed.emit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, was_dragging, is_for_backlog = (
            self._pressed,
            self.is_dragging,
            self.is_over_backlog,
        )
        self._end_drag()
        if not was_dragging:
            super().mouseReleaseEvent(event)
            if pressed:
                self.select(pressed[0])
            return
        point, present = event.position().toPoint(), set(self.rows.keys)
        ids = [each for each in self._dragged if each in present]
        if ids and is_for_backlog:
            # With none that can go, the Scheduler says why.
            editable = [each for each in self._allowing(Action.EDIT) if each in ids]
            job_actions.set_manual(self._context, editable or ids, True)
        elif ids and 0 <= point.x() <= self.width():
            order = [job.id for job in self.rows.items]
            job_actions.move(self._context, order, self._command(ids, self._gap_at(point)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._pointer is not None:
            self._end_drag()
        else:
            super().keyPressEvent(event)

    def _end_drag(self) -> None:
        was_dragging = self.is_dragging
        self._pressed = self._pointer = None
        if was_dragging:
            self.drag_changed.emit()
        self._scrolling.stop()
        self.viewport().unsetCursor()
        self.viewport().update()

    def _scroll_at_edge(self) -> None:
        if self._pointer is not None and not self.is_over_backlog:
            y, bar = self._pointer.y(), self.verticalScrollBar()
            beyond = min(y - _EDGE, 0) + max(y - self.viewport().height() + _EDGE, 0)
            bar.setValue(bar.value() + beyond // 2)
            self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if (
            self._pointer is None
            or self.is_over_backlog
            or not 0 <= self._pointer.x() <= self.width()
        ):
            return
        y = self._gap_at(self._pointer) * self.row_height - self.verticalOffset()
        y = min(max(y, 4), self.viewport().height() - 4)
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(colours().accent, 2))
            painter.setBrush(colours().accent)
            painter.drawLine(4, y, self.viewport().width(), y)
            painter.drawEllipse(QPointF(4, y), 3, 3)
