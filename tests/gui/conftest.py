import pytest

from tests.support.gui import Gui


@pytest.fixture
def gui(qapp, tmp_path):
    with Gui(tmp_path) as running:
        yield running
