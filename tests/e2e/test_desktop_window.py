"""The real app's window on a real desktop, by mouse and keyboard alone."""

import pytest

from tests.support.repositories import git, make_repository
from tests.support.user import User
from tests.support.waiting import wait_until


@pytest.fixture
def user(tmp_path):
    with User(tmp_path) as user:
        yield user


def go_through_first_launch(user, repository):
    press, sees = user.desktop.press, user.sees
    sees.find("Claude Code", "radio button")
    user.click("Another way")
    user.type_in("Name", "script")
    press("Tab", "End", "Tab")
    user.type_in("Command", "head -n 1 > hello.txt")
    press("Return")
    sees.find("script", "radio button", focused=True)
    press("Return")

    user.type_in("Folder", str(repository))
    user.click("Checks", "text")
    user.type_in("Checks", "test -f a.txt")
    user.click("Continue")
    user.click("I understand")
    sees.find("I am usually back at", "text", focused=True)
    press("Return")
    user.type_in("What should the Agent do?", "Say hello")
    press("ctrl+Return")


def test_from_first_launch_to_a_merged_job(user, tmp_path):
    repository = make_repository(tmp_path / "api")
    user.launch()
    go_through_first_launch(user, repository)

    for moves_the_table_down in ("If you leave", "Owl cannot keep this machine awake"):
        user.sees.find(moves_the_table_down)
    user.click("Say hello", "cell")
    user.sees.find("Queue", "table", focused=True)
    user.desktop.press("ctrl+g")
    user.sees.find("The queue is empty")
    user.click("Review", "radio button")
    user.click("Merge 1 Job")

    assert user.owl.wait_for(1, "done").checks_passed == 1
    assert git(repository, "show", "main:hello.txt") == "Say hello"
    user.desktop.press("ctrl+4")
    user.sees.find("Merged", "cell")


def test_a_mouse_drag_reorders_the_queue_and_the_order_survives_a_restart(user):
    user.has_project()  # first, or a quick click on the tray would find the first launch
    user.launch("--hidden")
    for title in ("One", "Two", "Three", "Four"):
        user.has_job(title)
    user.desktop.click(*user.tray_icon().centre)
    user.sees.find("If you leave")  # the forecast, which moves the table down
    four, two = user.place_of("Four", "cell"), user.place_of("Two", "cell")
    user.desktop.drag(four.centre, (two.centre[0], two.y + 5))
    order = ["One", "Four", "Two", "Three"]
    wait_until(lambda: user.queue == order, lambda: user.queue)

    user.desktop.press("ctrl+q")
    user.sees.find("4 queued Jobs will not run")
    user.sees.find("Quit", "push button", focused=True)
    user.desktop.press("Return")
    assert user.owl.app.wait(60) == 0
    user.launch()
    user.sees.find("If you leave")
    first, second, third, fourth = (user.place_of(title, "cell").y for title in order)
    assert first < second < third < fourth
