"""The whole warden as macOS runs it, with no subreaper. It is shown only the Run's processes."""

import sys

import psutil
import pytest

from owl_desktop.system.environment import allowed
from owl_desktop.system.processes import Warden
from tests.support.process_tree import wait_for_states
from tests.support.waiting import wait_until

AS_ON_MACOS = """
import os, sys, psutil
from owl_desktop.core.runs import ProcessMark
from owl_desktop.system.processes.linux_marks import marked_processes
psutil.pids = lambda: marked_processes(ProcessMark(0, 0, os.environ["OWL_RUN_MARKER"]))
sys.platform = "darwin"
assert sys.argv[1:] == ["--warden"]
from owl_desktop.system.warden_process.supervisor import main
main()
"""
SLEEPER = "sh -c 'echo $$ >>pids; exec sleep 600'"


@pytest.fixture
def warden(monkeypatch, tmp_path):
    """Started as a packaged Owl starts one."""
    program = tmp_path / "owl"
    program.write_text(f"#!{sys.executable}{AS_ON_MACOS}")
    program.chmod(0o755)
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(program))
    with Warden() as warden:
        yield warden


def test_orphans_with_only_a_marker_or_only_a_session_freeze_thaw_and_end(warden, tmp_path):
    line = f": >pids; setsid {SLEEPER} & env -i {SLEEPER} &"
    warden.start(line, cwd=tmp_path, env=allowed(), output=tmp_path / "out")
    assert warden.wait() == 0
    wait_until(lambda: (tmp_path / "pids").read_text().count("\n") == 2)
    orphans = [psutil.Process(int(pid)) for pid in (tmp_path / "pids").read_text().split()]
    assert warden.mark.pid not in {each.ppid() for each in orphans}
    warden.freeze()
    wait_for_states(orphans, "stopped")
    warden.thaw()
    wait_for_states(orphans, "sleeping")
    warden.end_processes()
    wait_for_states(orphans)
