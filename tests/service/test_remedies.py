import pytest

from owl_desktop.control.jobs import StopJob
from owl_desktop.core import remedies
from owl_desktop.core.errors import OwlError
from owl_desktop.service.client import Client
from owl_desktop.system.paths import Paths
from tests.support.owl_process import Owl


def test_a_command_that_needs_the_app_offers_to_open_it(tmp_path):
    with pytest.raises(OwlError) as refusal:
        Client(Paths.under(tmp_path)).send(StopJob(1))
    assert refusal.value.remedy == remedies.OPEN_APP


def test_a_display_that_cannot_open_ends_the_app_with_the_command_that_needs_none(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("QT_QPA_PLATFORM", "no-such-platform")
    assert Owl(tmp_path).run("app", status=1).stderr.endswith(": owl app --headless\n")
