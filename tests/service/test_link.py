"""What the Link holds back, so that the window draws no more than it must, and draws first."""

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt

from owl_desktop.control.jobs import AddJob, ShowJob
from owl_desktop.control.snapshot import Snapshot
from owl_desktop.core.errors import OwlError
from owl_desktop.core.plan import plan
from owl_desktop.service.link import Link
from tests.support.worlds import NOW, job, world

WORLD = world(job(1, ready_at=NOW + 8))
QUERY, CHANGE = ShowJob(1), AddJob(prompt="One more", project="api")


def snapshot(now=NOW, of=WORLD, **counts):
    made = Snapshot(plan(of, now), paths=None)
    vars(made).update(counts)
    return made


@pytest.fixture
def events():
    return []


@pytest.fixture
def link(qapp, events):
    link = Link(snapshot())
    link.sent.connect(lambda _, command: events.append(command))
    link.changed.connect(lambda _: events.append("changed"))
    return link


def test_a_query_waits_for_the_paint_that_follows_it(link, events):
    class Window(QObject):
        def customEvent(self, event):
            events.append("painted")

    link.send(QUERY)
    window, as_a_repaint = Window(), Qt.EventPriority.LowEventPriority.value
    QCoreApplication.postEvent(window, QEvent(QEvent.Type.User), as_a_repaint)
    QCoreApplication.sendPostedEvents()

    assert events == ["painted", QUERY]


def test_a_change_goes_at_once_and_overtakes_no_query(link, events):
    link.send(QUERY)
    link.send(CHANGE)

    assert events == [QUERY, CHANGE]


def test_a_repeat_is_kept_and_not_announced(link, events):
    link.take_snapshot(repeat := snapshot(NOW + 1, replace(WORLD)))

    assert link.snapshot is repeat
    assert events == []


@pytest.mark.parametrize(
    "news",
    [
        {"of": world(job(1), job(2))},
        {"now": NOW + 8},
        {"now": NOW - 1},
        {"writes": 1},
        {"review_edits": 1},
        {"skill_edits": 1},
        {"problems": ("The disk is full.",)},
    ],
)
def test_anything_new_is_announced(link, events, news):
    link.take_snapshot(snapshot(**news))

    assert events == ["changed"]


def test_repeats_do_not_keep_the_times_on_screen_from_moving_on(link, events):
    for seconds in (0, 4, 8, 12):
        link.take_snapshot(snapshot(NOW + seconds, world()))

    assert events == ["changed", "changed"]


def test_a_refused_change_is_announced_so_that_its_control_goes_back(link, events):
    link.send(CHANGE)
    link.take_snapshot(snapshot())
    link.take_answer(1, OwlError("No."))
    link.take_snapshot(snapshot())

    assert events == [CHANGE, "changed"]
