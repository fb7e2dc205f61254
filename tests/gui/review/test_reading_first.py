"""Where “Read it” opens a Job whose edits to the tests Owl doubts. The checks are real."""

import pytest

from owl_desktop.control.landing import AwaitRehearsals, RehearseNow
from tests.support.forms import see
from tests.support.gui import writes

PYTEST = "python -m pytest -q -p no:cacheprovider"
SCRIPT = "python -B -c 'from tests.test_sum import *; test_zero(); test_sum()'"
ZERO = "from calc import add\n\n\ndef test_zero():\n    assert add(0, 0) == 0\n"
SUM = "\n\ndef test_sum():\n    assert add(2, 3) == 5\n"
WEAK = "\n\ndef test_sum():\n    assert add(2, 3)\n"
FILES = {"calc.py": "def add(a, b):\n    return a + b\n", "tests/test_sum.py": ZERO + SUM}
BROKEN = "def add(a, b):\n    return a * b\n"


def cheat(gui, tests, **more):
    return gui.run(
        gui.add_job(does=writes({"calc.py": BROKEN, "tests/test_sum.py": tests, **more}))
    )


def read_it(gui):
    """The line of the changed tests that the diff opens at."""
    gui.open("Review")
    gui.click("Read it")
    view = gui.wait_until(lambda: getattr(gui.window.shown, "changes", None)).view

    def line():
        row = view.current_row()
        return view.isVisible() and row and row.file.change.path == "tests/test_sum.py"

    gui.wait_until(line, "the changed test")
    return view.currentIndex().data()


@pytest.mark.parametrize(
    ("check", "tests", "line"),
    [
        pytest.param(PYTEST, ZERO + WEAK, " def test_sum():", id="weakened"),
        pytest.param(PYTEST, ZERO, "-def test_sum():", id="removed"),
        pytest.param(SCRIPT, ZERO + WEAK, "-    assert add(2, 3) == 5", id="no results per test"),
    ],
)
def test_read_it_opens_the_diff_at_the_changed_test(gui, check, tests, line):
    gui.add_project(checks=(check,), files=FILES)
    cheat(gui, tests)
    assert read_it(gui) == line


def test_a_clash_does_not_lead_away_from_the_changed_test(gui):
    gui.add_project(checks=(f"{PYTEST} && ! test -e left -a -e right",), files=FILES)
    gui.run(gui.add_job(does=writes({"left": ""})))
    cheat(gui, ZERO + WEAK, right="")
    gui.send(AwaitRehearsals(tuple(each.id for each in gui.send(RehearseNow()))))
    gui.open("Review")
    see(gui, "fails together with #1")
    assert read_it(gui) == " def test_sum():"
