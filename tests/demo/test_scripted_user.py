from queue import Queue

import pytest

from owl_desktop.core.machine import Presence
from owl_desktop.demo.user import ScriptedUser


@pytest.fixture
def reports():
    return Queue()


@pytest.fixture
def user_who_left(reports):
    user = ScriptedUser()
    user.start(600, reports.put)
    assert reports.get(timeout=30).presence is Presence.HERE
    user.walk_away()
    yield user
    user.stop()


def test_a_shorter_idle_time_counts_though_it_came_after_the_user_left(user_who_left, reports):
    user_who_left.set_idle_after(0.01)

    assert reports.get(timeout=30).presence is Presence.AWAY


def test_stopping_ends_the_wait_and_reports_nothing(user_who_left, reports):
    user_who_left.stop()

    assert reports.empty()
