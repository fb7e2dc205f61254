"""On real compositors, with real input. `./dev test-wayland` installs them and runs this."""

import signal
import time

import pytest

from owl_desktop.core.machine import Presence
from owl_desktop.system.machine import idle_source_name
from tests.support.owl_process import Owl
from tests.support.process_tree import AWKWARD_TREE, wait_for_awkward_tree, wait_for_states
from tests.support.repositories import make_repository
from tests.support.waiting import wait_until
from tests.support.watching import Watching
from tests.support.wayland import KWin, Mutter, NewerSway, Sway

pytestmark = pytest.mark.slow

SOURCES = {
    Sway: ("Wayland (org_kde_kwin_idle)", "Wayland (ext_idle_notifier_v1)"),
    NewerSway: ("Wayland (ext_idle_notifier_v1)",),
    KWin: ("Wayland (ext_idle_notifier_v1)",),
    Mutter: ("GNOME (IdleMonitor)",),
}


@pytest.fixture(params=SOURCES)
def compositor(request, bare_desktop, monkeypatch):
    with request.param(bare_desktop) as compositor:
        for name in ("XDG_RUNTIME_DIR", "XDG_SESSION_TYPE", "WAYLAND_DISPLAY"):
            monkeypatch.setenv(name, compositor.env[name])
        yield compositor


@pytest.fixture
def owl(compositor, tmp_path):
    """With an Agent that grows an awkward tree, names its warden, and finishes on SIGUSR1."""
    agent = f"trap 'echo hoot >a.txt; exit 0' USR1; echo $PPID >{tmp_path}/warden {AWKWARD_TREE}"
    with Owl(tmp_path / "owl", {**compositor.env, "QT_QPA_PLATFORM": "wayland"}) as owl:
        owl.set(idle_after="2s")
        owl.run("account", "add", "shell", "--driver", "command", "--command", agent)
        owl.run("project", "add", make_repository(tmp_path / "api"), "--check", "grep hoot a.txt")
        yield owl


def stays_in_use():
    with Watching(0.1) as watching:
        watching.next(presence=Presence.HERE)
        time.sleep(1)  # the test is that nothing happens
    return len(watching.reports) == 1


def test_the_source_is_what_the_desktop_offers(compositor):
    assert idle_source_name() in SOURCES[type(compositor)]


def test_idleness_starts_a_job_and_each_return_freezes_it(compositor, owl, tmp_path):
    def come_back():
        compositor.press()
        return owl.job(job_id).runs[0].frozen

    owl.start_app()
    job_id = owl.json("add", "Hoot", "--project", "api")["id"]
    named = tmp_path / "warden"
    warden = int(wait_until(lambda: named.exists() and named.read_text(), "the Agent"))
    tree = wait_for_awkward_tree(warden)
    for _ in range(2):
        wait_until(come_back, "the freeze")
        wait_for_states(tree, "stopped")
        owl.wait_for(job_id, lambda job: not job.runs[0].frozen)
        wait_for_states(tree, "sleeping")
    (agent,) = (each for each in tree if each.name() == "sh")
    agent.send_signal(signal.SIGUSR1)
    (run,) = owl.wait_for(job_id, "review").runs
    assert [check.passed for check in run.checks] == [True]
    wait_for_states(tree)
    owl.quit()


def test_a_restart_means_unknown_and_then_all_is_as_before(compositor):
    with Watching(0.5) as watching:
        watching.next(presence=Presence.AWAY)
        compositor.stop()
        watching.next(presence=Presence.UNKNOWN)
        compositor.start()
        watching.next(presence=Presence.AWAY)
        compositor.press()
        watching.next(presence=Presence.HERE)


@pytest.mark.parametrize("compositor", [Sway, NewerSway, KWin], indirect=True)
def test_a_video_counts_as_use(compositor):
    with compositor.video():
        wait_until(stays_in_use)
    with Watching(0.1) as watching:
        watching.next(presence=Presence.AWAY)


@pytest.mark.parametrize("compositor", [Sway, NewerSway, KWin], indirect=True)
def test_a_video_that_starts_while_away_does_not_hide_the_return(compositor):
    with Watching(0.5) as watching:
        watching.next(presence=Presence.AWAY)
        with compositor.video():
            wait_until(stays_in_use)
            compositor.press()
            watching.next(presence=Presence.HERE)
        watching.next(presence=Presence.AWAY)
        compositor.press()
        watching.next(presence=Presence.HERE)
