import pytest

from tests.support.gui import Gui


@pytest.fixture
def gui(qapp, tmp_path):
    usual = qapp.doubleClickInterval()
    qapp.setDoubleClickInterval(0)  # or a test's second press would count as a doubled one
    with Gui(tmp_path) as running:
        yield running
    qapp.setDoubleClickInterval(usual)


@pytest.fixture
def hold(gui):
    """The checks wait while this file exists."""
    return gui.home / "hold"


@pytest.fixture
def project(gui, hold):
    """Its check fails once the files `left` and `right` are both there."""
    check = f"while [ -e {hold} ]; do sleep 0.02; done; ! test -e left -a -e right"
    return lambda **options: gui.add_project(checks=(check,), proof=False, **options)
