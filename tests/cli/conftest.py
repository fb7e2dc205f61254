import pytest

from tests.support.app import RunningApp
from tests.support.cli import AGENT, Cli
from tests.support.landing import Api
from tests.support.owl_process import Owl


@pytest.fixture
def bare(tmp_path, monkeypatch):
    """The command in an empty home, with the app closed."""
    monkeypatch.setenv("OWL_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TERM", "xterm")
    for name in ("COLUMNS", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)
    return Cli(tmp_path)


@pytest.fixture
def closed(bare):
    """With the Account “local” and the Project “api”, and the app closed."""
    bare("config", "set", "min_free_disk", "0")
    return _set_up(bare)


@pytest.fixture
def app(bare, qapp):
    with RunningApp(bare.paths.data) as running:
        yield running


@pytest.fixture
def owl(bare, app):
    """With the Account “local” and the Project “api”, the app running and the user at it."""
    return _set_up(bare)


@pytest.fixture
def api(owl):
    return Api(owl)


@pytest.fixture
def process(bare):
    """The same home, for commands that run as real processes."""
    with Owl(bare.paths.data) as real:
        yield real


def _set_up(cli):
    cli("account", "add", "local", "--driver", "command", "--command", AGENT)
    cli.add_project("api", "--check", "test -f a.txt")
    return cli
