import threading
from itertools import combinations

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest

from owl_desktop.control.accounts import AccountOptions, EditAccount
from owl_desktop.control.forecast import GetForecast
from owl_desktop.control.jobs import ReorderJob
from owl_desktop.engine.handlers import forecast as handler
from owl_desktop.gui.simulator.tonight import TonightStrip
from tests.support.gui import FAILS, MARKUP, uses

DAY = 86_400


def open_strip(gui):
    strip = gui.open("Queue").findChild(TonightStrip)
    strip.ask(GetForecast(leave_now=True, back=gui.link.snapshot.time(ten_hours_on(gui)).time()))
    gui.wait_for_text("If you leave now")
    return strip


def ten_hours_on(gui):
    return gui.link.snapshot.now + 10 * 3600


def labels(strip):
    return [getattr(bar.item, "job", bar.item).label for bar in strip.chart.bars]


@pytest.fixture
def threads(monkeypatch):
    """The thread on which each forecast was played."""
    played_on, forecast = [], handler.forecast

    def watched(*args):
        played_on.append(threading.current_thread())
        return forecast(*args)

    monkeypatch.setattr(handler, "forecast", watched)
    return played_on


def test_the_strip_says_what_finishes_and_follows_a_reorder(gui):
    gui.add_many(3)
    strip = open_strip(gui)
    gui.wait_for_text("all 3 Jobs should finish")
    gui.wait_for_text("Assumes the default 30 min a Job.")
    assert labels(strip) == ["#1", "#2", "#3"]
    gui.send(ReorderJob(3, 1))
    gui.wait_until(lambda: labels(strip) == ["#3", "#1", "#2"], "the new order")


def test_the_strip_follows_a_change_of_ceiling(gui):
    resets_at = gui.link.snapshot.now + 3 * DAY
    gui.run(gui.add_job(does=uses(75, resets_at, "weekly") + FAILS, ttl=1))
    gui.add_job()
    strip = open_strip(gui)
    assert [label.split(" until ")[0] for label in labels(strip)] == ["At its ceiling"]
    gui.send(EditAccount("personal", AccountOptions(weekly_ceiling=90)))
    gui.wait_until(lambda: labels(strip) == ["#2"], "the Job to fit")


def test_it_is_played_off_the_gui_thread_and_only_while_it_is_shown(gui, threads):
    gui.add_many(2)
    open_strip(gui)
    gui.open("History")
    gui.send(GetForecast())  # whatever the strip had asked before has begun by now
    gui.wait_until(lambda: not gui.host.scheduler.has_tasks, "the forecasts to end")
    played = len(threads)
    gui.add_job()
    gui.send(GetForecast())
    assert len(threads) == played + 1
    assert threading.main_thread() not in threads


def test_a_forecast_that_was_due_is_dropped_with_the_page_and_asked_on_return(gui, threads):
    gui.add_many(2)
    strip = open_strip(gui)
    gui.wait_until(lambda: not gui.host.scheduler.has_tasks, "the forecasts to end")
    played = len(threads)
    strip.ask(GetForecast(back=strip.query.back))
    gui.open("History")
    assert not any(timer.isActive() for timer in strip.findChildren(QTimer))
    assert len(threads) == played
    gui.open("Queue")
    gui.wait_until(lambda: len(threads) > played, "the forecast")


def test_a_snapshot_that_changes_nothing_brings_no_new_forecast(gui, threads):
    gui.add_many(2)
    open_strip(gui)
    for _ in range(40):
        gui.job(1)
    assert len(threads) < 10


def test_a_click_on_a_run_opens_its_job(gui):
    gui.add_many(2)
    chart, opened = open_strip(gui).chart, []
    gui.context.job_requested.connect(lambda job_id, *_: opened.append(job_id))
    QTest.mouseClick(chart, Qt.MouseButton.LeftButton, pos=chart.bars[1].box.center().toPoint())
    assert opened == [2]


def test_runs_at_once_share_their_lane_and_more_accounts_go_to_the_details(gui):
    gui.set(max_parallel=8)
    gui.add_account("personal", max_parallel=2)
    gui.add_project("api", max_parallel=2)
    gui.add_many(4)
    for name in "abcd":
        gui.add_project(name, account=name)
        gui.add_job(project=name)
    chart = open_strip(gui).chart
    gui.wait_for_text("Details has 1 more Account.")
    boxes = [bar.box.adjusted(0.1, 0.1, -0.1, -0.1) for bar in chart.bars]
    assert len(boxes) == 7
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))


def test_the_details_say_why_the_rest_will_not_finish_and_take_other_hours(gui):
    gui.set(review_limit=1)
    gui.add_job(MARKUP)
    gui.add_job()
    open_strip(gui)
    gui.press("Ctrl+T")
    dialog = gui.dialog()
    gui.wait_for_text(f"#1 {MARKUP}")
    gui.wait_for_text("the review limit is 1; accept or drop some")
    gui.wait_for_text("30 min a Job (the default)")
    for typed, answer in (("25:00", "“25:00” is not a time of day"), ("6:45 am", " 06:45.")):
        dialog.back.setFocus()
        dialog.back.selectAll()
        gui.type(typed)
        gui.press("Return")
        gui.wait_for_text(answer)
    assert dialog.isVisible()
