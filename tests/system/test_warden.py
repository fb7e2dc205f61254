"""What a warden does on every system. Commands are Python, and life is a growing file."""

import subprocess
import sys
import threading
from pathlib import Path

import psutil
import pytest

from owl_desktop.core.errors import OwlError
from owl_desktop.system.environment import allowed
from owl_desktop.system.processes import InputPipe
from tests.support.process_tree import wait_for_states
from tests.support.waiting import wait_until

HEART = """
import os, time
with open("beats", "ab", buffering=0) as beats:
    with open("pid.new", "w") as pid:
        pid.write(str(os.getpid()))
    os.replace("pid.new", "pid")
    while beats.write(b"."):
        time.sleep(0.005)
"""
LEAVE_AN_ORPHAN = f"""
import os, subprocess, sys
detached = dict(creationflags=8) if os.name == "nt" else dict(start_new_session=True)
subprocess.Popen([sys.executable, "-c", {HEART!r}], **detached)
"""
OWNER = f"""
import pathlib, sys
from owl_desktop.system.environment import allowed
from owl_desktop.system.processes import Warden
folder = pathlib.Path(sys.argv[1])
warden = Warden()
command = [sys.executable, "-c", {LEAVE_AN_ORPHAN!r}]
warden.start(command, cwd=folder, env=allowed(), output=folder / "out")
sys.stdin.readline()
warden.freeze()
sys.stdin.readline()
"""


@pytest.fixture
def python(warden, tmp_path):
    def start(code, *arguments, env=None, stdin=None):
        command = [sys.executable, "-X", "utf8", "-c", code, *arguments]
        env = {**allowed(), **(env or {})}
        warden.start(command, cwd=tmp_path, env=env, output=tmp_path / "out", stdin=stdin)

    return start


def heart_in(folder):
    wait_until((folder / "pid").exists)
    return psutil.Process(int((folder / "pid").read_text()))


def is_beating(folder):
    """Whether the heart beat in the time that another process took to count out 20 beats."""
    before = (folder / "beats").stat().st_size
    subprocess.run([sys.executable, "-c", "import time; time.sleep(0.1)"], check=True)
    return (folder / "beats").stat().st_size > before


def test_commands_run_in_turn_and_add_to_one_output(warden, python, tmp_path):
    (tmp_path / "prompt").write_bytes(b"from stdin")
    python("print(input(), flush=True); exit('to stderr')", stdin=tmp_path / "prompt")
    assert warden.wait() == 1
    python(
        "import os; print(os.environ['WORD'], os.listdir().count('prompt'))", env={"WORD": "hoot"}
    )
    assert warden.wait() == 0
    assert (tmp_path / "out").read_text().splitlines() == ["from stdin", "to stderr", "hoot 1"]


def test_arguments_stay_text(warden, python, tmp_path):
    texts = ['say "hi" & exit', "$(date) %PATH%", "trailing\\", "", "é 🦉"]
    python("import sys; print(sys.argv[1:])", *texts)
    assert warden.wait() == 0
    assert (tmp_path / "out").read_text("utf-8").strip() == str(texts)


def test_a_line_runs_in_the_shell(warden, tmp_path):
    line = f'"{sys.executable}" -c "print(6 * 7)" && exit 3'
    warden.start(line, cwd=tmp_path, env=allowed(), output=tmp_path / "out")
    assert warden.wait() == 3
    assert (tmp_path / "out").read_text() == "42\n"


@pytest.mark.parametrize(
    ("command", "folder"),
    [(["no-such-program"], "."), ([sys.executable], "gone"), ([sys.executable, "a\0b"], ".")],
)
def test_a_command_that_cannot_run_says_why(warden, tmp_path, command, folder):
    warden.start(command, cwd=tmp_path / folder, env=allowed(), output=tmp_path / "out")
    assert warden.wait() == 127
    assert (tmp_path / "out").read_bytes().startswith(f"owl: cannot run {command[0]} in".encode())


def test_an_output_that_cannot_be_written_is_refused(warden, tmp_path):
    with pytest.raises(OwlError, match="cannot write"):
        warden.start("echo", cwd=tmp_path, env={}, output=tmp_path / "gone" / "out")


def test_a_wait_ends_on_its_timeout_or_a_wake(warden, python):
    python(HEART)
    assert warden.wait(0.01) is None
    warden.wake()
    assert warden.wait() is None
    waker = threading.Thread(target=warden.wake)
    waker.start()
    assert warden.wait(10**9) is None
    waker.join()


def test_a_pipe_keeps_the_input_open_until_it_is_closed(warden, python, tmp_path):
    with InputPipe() as pipe:
        python(
            "import sys\nfor line in sys.stdin: print(line.upper(), flush=True)", stdin=pipe.path
        )
        pipe.write(b"hello\n")
        wait_until(lambda: "HELLO" in (tmp_path / "out").read_text())
        assert warden.wait(0) is None
    assert warden.wait() == 0


def test_a_detached_orphan_freezes_thaws_and_ends_with_the_run(warden, python, tmp_path):
    python(LEAVE_AN_ORPHAN)
    assert warden.wait() == 0
    orphan = heart_in(tmp_path)
    warden.freeze()
    warden.freeze()
    wait_until(lambda: not is_beating(tmp_path))
    warden.thaw()
    wait_until(lambda: is_beating(tmp_path))
    warden.end_processes()
    wait_for_states([orphan])


def test_a_command_started_while_frozen_waits_for_the_thaw(warden, python, tmp_path):
    warden.freeze()
    python("print('ran')")
    assert warden.wait(0.5) is None
    assert (tmp_path / "out").read_text() == ""
    warden.thaw()
    assert warden.wait() == 0


def test_ending_a_frozen_run_leaves_it_frozen_for_the_next_command(warden, python, tmp_path):
    python(HEART)
    heart_in(tmp_path)
    warden.freeze()
    warden.end_processes()
    assert warden.wait(0) not in (None, 0)
    python("print('ran')")
    assert warden.wait(0.3) is None
    warden.end_processes()
    assert warden.wait(0) not in (None, 0)
    assert "ran" not in (tmp_path / "out").read_text()


def test_closing_kills_what_is_left_and_later_calls_are_harmless(warden, python, tmp_path):
    python(HEART)
    heart = heart_in(tmp_path)
    warden.close()
    wait_for_states([heart])
    for call in (warden.freeze, warden.thaw, warden.wake, warden.close):
        call()


@pytest.mark.parametrize("frozen", [False, True])
def test_everything_dies_with_owl(tmp_path, frozen):
    argv = [sys.executable, "-c", OWNER, tmp_path]
    with subprocess.Popen(
        argv, stdin=subprocess.PIPE, bufsize=0, cwd=Path(__file__).parents[2]
    ) as owl:
        orphan = heart_in(tmp_path)
        if frozen:
            owl.stdin.write(b"\n")
            wait_until(lambda: not is_beating(tmp_path))
        owl.kill()
    wait_for_states([orphan])
