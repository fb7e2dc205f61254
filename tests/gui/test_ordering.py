"""A drag lands where it was dropped, and keys do what a drag does."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from owl_desktop.control.jobs import DropJob, ReorderJob, StartJob
from tests.support.gui import KEEPS_WORKING

LEFT = Qt.MouseButton.LeftButton


class Hand:
    """A mouse over the queue, which finds Jobs where they are on screen now."""

    def __init__(self, gui):
        self.gui = gui
        self.page = gui.open("Queue")
        self.table = self.page.table
        gui.settle()

    def at(self, job_id, share=0.5):
        top = self.table.rowViewportPosition(self.table.rows.row_of(job_id))
        return QPoint(150, top + round(share * self.table.row_height))

    def click(self, job_id, modifier=Qt.KeyboardModifier.NoModifier):
        QTest.mouseClick(self.table.viewport(), LEFT, modifier, self.at(job_id))

    def pick_up(self, job_id):
        QTest.mousePress(self.table.viewport(), LEFT, pos=self.at(job_id))
        self.move(self.at(job_id) + QPoint(20, 0))

    def move(self, point):
        QTest.mouseMove(self.table.viewport(), point)

    def drop(self, point):
        self.move(point)
        QTest.mouseRelease(self.table.viewport(), LEFT, pos=point)
        self.gui.settle()

    def drop_above(self, job_id):
        self.drop(self.at(job_id, 0.2))

    def drop_below(self, job_id):
        self.drop(self.at(job_id, 0.8))


@pytest.fixture
def hand(gui):
    gui.add_many(5)
    return Hand(gui)


def test_every_job_lands_in_every_gap(gui, hand):
    for start in range(5):
        for gap in range(6):
            before = gui.queue
            moved = before[start]
            hand.pick_up(moved)
            hand.drop_above(before[gap]) if gap < 5 else hand.drop_below(before[-1])
            above, below = (
                [n for n in part if n != moved] for part in (before[:gap], before[gap:])
            )
            assert gui.queue == hand.table.rows.keys == [*above, moved, *below]
            assert hand.table.selected_keys() == [moved]


def test_several_selected_jobs_land_together_in_their_order(gui, hand):
    hand.click(5)
    hand.click(3, Qt.KeyboardModifier.ControlModifier)
    hand.pick_up(5)
    hand.drop_above(2)
    assert gui.queue == [1, 3, 5, 2, 4]
    assert hand.table.selected_keys() == [3, 5]


def test_ctrl_z_puts_each_dragged_job_back_in_its_own_place(gui, hand):
    hand.table.select(1, 3, 5)
    hand.pick_up(3)
    hand.drop_above(2)
    assert gui.queue == [1, 3, 5, 2, 4]
    gui.press("Ctrl+Z")
    gui.wait_for_text("Moved 3 Jobs back.")
    assert gui.queue == [1, 2, 3, 4, 5]


def test_a_drag_onto_the_backlog_moves_a_job_there_even_while_that_is_empty(gui, hand):
    hand.pick_up(2)
    gui.settle()
    heading = hand.page.backlog_heading
    assert heading.isVisible()
    hand.drop(hand.table.viewport().mapFromGlobal(heading.mapToGlobal(heading.rect().center())))
    assert (gui.queue, gui.job(2).manual) == ([1, 3, 4, 5], True)
    gui.press("Ctrl+Z")
    gui.wait_for_text("Moved #2 to the queue.")
    assert gui.queue == [1, 2, 3, 4, 5]


def test_a_click_without_a_drag_narrows_the_selection_and_moves_nothing(gui, hand):
    hand.table.select(1, 2, 3)
    hand.click(2)
    gui.settle()
    assert (hand.table.selected_keys(), gui.queue) == ([2], [1, 2, 3, 4, 5])


def test_a_drag_lands_where_dropped_while_jobs_change_under_it(gui, hand, qtmodeltester):
    qtmodeltester.check(hand.table.rows)
    gui.script(1, "true")
    gui.script(3, KEEPS_WORKING)
    hand.pick_up(5)
    gui.run(1)
    gui.send(ReorderJob(4, 1))
    gui.send(StartJob(3))
    added = gui.add_job()
    hand.drop_above(3)
    assert gui.queue == [4, 2, 5, 3, added]


def test_a_drop_keeps_its_place_when_the_job_below_has_just_left(gui, hand):
    hand.pick_up(5)
    gui.link.send(DropJob(3))  # the window has not heard of it by the drop
    hand.drop_above(3)
    assert gui.queue == [1, 2, 5, 4]


def test_a_job_that_leaves_during_its_drag_takes_no_other_along(gui, hand):
    hand.pick_up(4)
    gui.send(DropJob(4))
    hand.drop_above(1)
    assert gui.queue == [1, 2, 3, 5]


def test_escape_or_a_drop_beside_the_table_gives_a_drag_up(gui, hand):
    hand.pick_up(4)
    gui.press("Esc")
    hand.drop_above(1)
    hand.pick_up(4)
    hand.drop(QPoint(-40, 2))
    assert gui.queue == [1, 2, 3, 4, 5]


def test_a_drag_at_the_edge_scrolls_to_rows_out_of_sight(gui):
    ids = gui.add_many(30)
    hand = Hand(gui)
    bar = hand.table.verticalScrollBar()
    hand.pick_up(1)
    hand.move(QPoint(150, hand.table.viewport().height() + 300))
    gui.wait_until(lambda: bar.value() == bar.maximum() > 0)
    hand.drop_above(29)
    assert gui.queue == [*ids[1:28], 1, 29, 30]


def test_a_filter_turns_reordering_off_and_says_so(gui, hand):
    gui.add_job("Other")
    hand.page.filter.setText("task")
    gui.settle()
    hand.pick_up(4)
    hand.drop_above(1)
    gui.press("Alt+Up")
    gui.settle()
    assert gui.queue == [1, 2, 3, 4, 5, 6]
    assert "5 of 6 Jobs. Clear the filter to reorder." in gui.texts()


@pytest.mark.parametrize(
    ("selected", "keys", "order"),
    [
        ([4], ["Alt+Up", "Alt+Up"], [1, 4, 2, 3, 5]),
        ([1, 2], ["Alt+Down"], [3, 1, 2, 4, 5]),
        ([2, 4], ["Alt+Home", "Alt+Up"], [2, 4, 1, 3, 5]),
        ([2], ["Alt+End", "Alt+Down"], [1, 3, 4, 5, 2]),
    ],
)
def test_keys_move_the_selection_however_fast_they_come(gui, hand, selected, keys, order):
    hand.table.select(*selected)
    gui.press(*keys)
    gui.wait_until(lambda: gui.queue == order, lambda: gui.queue)
    gui.settle()
    assert (gui.queue, hand.table.selected_keys()) == (order, selected)
