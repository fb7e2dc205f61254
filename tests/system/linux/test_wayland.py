import pytest

from owl_desktop.core.machine import Presence
from owl_desktop.system.environment import allowed
from owl_desktop.system.machine import idle_source_name
from owl_desktop.system.processes import Warden
from tests.support.process_tree import AWKWARD_TREE, wait_for_awkward_tree, wait_for_states
from tests.support.watching import Watching
from tests.support.wayland import Mutter, Sway

pytestmark = pytest.mark.slow


@pytest.fixture(params=[Sway, Mutter])
def compositor(request, bare_desktop, monkeypatch):
    with request.param(bare_desktop) as compositor:
        for name in ("XDG_RUNTIME_DIR", "XDG_SESSION_TYPE", "WAYLAND_DISPLAY"):
            monkeypatch.setenv(name, compositor.env[name])
        yield compositor


def test_the_source_is_what_the_desktop_offers(compositor):
    assert idle_source_name().startswith("GNOME" if isinstance(compositor, Mutter) else "Wayland")


def test_a_return_freezes_a_run_and_idleness_thaws_it(compositor, tmp_path):
    def follow(machine):
        (warden.thaw if machine.presence is Presence.AWAY else warden.freeze)()

    with Warden() as warden, Watching(1.5, on_change=follow) as watching:
        watching.next(presence=Presence.AWAY)
        warden.start(AWKWARD_TREE, cwd=tmp_path, env=allowed(), output=tmp_path / "out")
        tree = wait_for_awkward_tree(warden.mark.pid)
        for _ in range(3):
            compositor.press()
            watching.next(presence=Presence.HERE)
            wait_for_states(tree, "stopped")
            watching.next(presence=Presence.AWAY)
            wait_for_states(tree, "sleeping")


def test_a_restart_means_unknown_and_then_all_is_as_before(compositor):
    with Watching(0.5) as watching:
        watching.next(presence=Presence.AWAY)
        compositor.stop()
        watching.next(presence=Presence.UNKNOWN)
        compositor.start()
        watching.next(presence=Presence.AWAY)
        compositor.press()
        watching.next(presence=Presence.HERE)
