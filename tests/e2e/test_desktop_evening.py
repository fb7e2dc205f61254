"""An evening at the real app on a real desktop, by keyboard alone."""

import pytest

from owl_desktop.control.app import Pause, SetSetting
from owl_desktop.control.jobs import ShowJob
from tests.support.user import User
from tests.support.waiting import wait_until

JOBS = 12


def title(number):
    return f"Move report {number} to streaming, and keep its columns as finance expects them"


def details(number):
    steps = (
        f"- Step {step} of report {number}: change it, and add a test." for step in range(1, 9)
    )
    return "\n".join(["It loads every row before it writes the first one.", *steps, "Begin at "])


def write_jobs(user, look):
    desktop = user.desktop
    desktop.press("ctrl+n")
    user.sees.find("Prompt", "text", focused=True)
    for number in range(1, JOBS + 1):
        keys = f"{title(number)}\n\n{details(number)}@a.t".replace("\n", "\r")  # as Return
        desktop.run("xdotool", "type", "--delay", 2, "--", keys)
        user.sees.find("a.txt", "list item")
        if number == JOBS:
            look("writing")
        desktop.press("Tab", "ctrl+shift+Return" if number < JOBS else "ctrl+Return")
        user.sees.find(f"Added #{number} at position {number}.")


@pytest.mark.slow
@pytest.mark.parametrize("theme", ["light", "dark"])
def test_twelve_long_jobs_are_written_ordered_and_cleared_for_the_night(tmp_path, theme):
    with User(tmp_path) as user:
        press, sees = user.desktop.press, user.sees

        def look(name):
            user.desktop.screenshot(tmp_path / f"{name}.png")

        user.has_project()
        for command in (SetSetting("theme", theme), SetSetting("require_power", "no"), Pause()):
            user.owl.client.send(command)
        user.launch()
        sees.find("The queue is empty")

        write_jobs(user, look)
        for number in range(1, JOBS + 1):
            prompt = user.owl.client.send(ShowJob(number)).prompt
            assert prompt == f"{title(number)}\n\n{details(number)}@a.txt"

        sees.find("Queue", "table", focused=True)
        press("End", "alt+Home", "Down")
        order = [JOBS, *range(1, JOBS)]
        wait_until(lambda: user.queue == [*map(title, order)], lambda: user.queue)
        press("Home", "Down", "alt+Down", "alt+Down")
        order = [JOBS, 2, 3, 1, *range(4, JOBS)]
        wait_until(lambda: user.queue == [*map(title, order)], lambda: user.queue)
        sees.find("Prompt of #1 ")
        look("queue")

        press("ctrl+shift+g")
        sees.find("1 problem would cost Jobs their night.")
        look("problem")
        press("Tab")
        sees.find("Resume", "push button", focused=True)
        press("Return")
        sees.find("No problem found")  # but a warning: nothing keeps this desktop awake
        look("night")
        press("Escape")
        sees.find("Queue", "table", focused=True)
        sees.find("12 Jobs queued. Work starts when")
