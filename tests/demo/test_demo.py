import json
import os
import shutil
import signal
from contextlib import closing
from subprocess import PIPE

import pytest

from tests.support.desktop import Desktop
from tests.support.owl_process import Owl
from tests.support.repositories import write
from tests.support.screen_reader import ScreenReader

# Owl runs its Agents at a low priority, so a busy machine stretches a night many times over.
pytestmark = pytest.mark.timeout(600)

ENDINGS = [*["review"] * 5, "blocked", "exhausted"]


@pytest.fixture
def scratch(tmp_path_factory):
    """Where the demo makes its folder. The name is one that a shell must be given in quotes."""
    return tmp_path_factory.mktemp("t $&")


@pytest.fixture
def owl(tmp_path, scratch):
    env = {name: value for name, value in os.environ.items() if name != "QT_QPA_PLATFORM"}
    return Owl(tmp_path / "own-home", env | {"TMPDIR": str(scratch)})


def read_until(process, words):
    return next(line for line in process.stdout if words in line)


def test_the_night_goes_as_scripted_whatever_the_users_git_does_and_leaves_nothing(
    owl, scratch, fresh_home
):
    hostile = f"[commit]\ngpgSign = true\n[core]\nhooksPath = {fresh_home}/hooks\n"
    write(fresh_home, {".gitconfig": hostile, "hooks/pre-commit": "#!/bin/sh\nexit 1\n"})

    done = owl.run("demo", "--json")

    jobs = json.loads(done.stdout)["jobs"]
    assert [job["state"] for job in jobs] == ENDINGS
    assert [job["verdict"] for job in jobs] == [
        *["ready"] * 3,
        "caution",
        "failed",
        None,
        "caution",
    ]
    assert "tests_prove_change" in [each["code"] for each in jobs[0]["evidence"]]
    for job in jobs[:3]:
        assert "passes_together" in [each["code"] for each in job["evidence"]]
    assert "rehearses #1, #2, #3" in done.stderr
    assert "sets #5 aside. It passes alone, and fails together with #2" in done.stderr
    assert "merges #1, #2, #3 into main" in done.stderr
    for told in ("Scripted user", "Scripted Agent", "one fails", "freezes", "thaws"):
        assert told in done.stderr
    assert list(scratch.iterdir()) == []
    assert not owl.paths.data.exists()


def test_it_exits_1_when_a_job_leaves_the_script(owl, scratch, tmp_path):
    refusal = 'case "$*" in *"worktree add"*) exit 1;; esac'
    write(tmp_path, {"bin/git": f'#!/bin/sh\n{refusal}\nexec {shutil.which("git")} "$@"\n'})
    owl.env["PATH"] = f"{tmp_path / 'bin'}:{owl.env['PATH']}"

    done = owl.run("demo", status=1)

    assert "Run 1 of #1 should have ended as" in done.stderr
    assert "Every Job ended as scripted" not in done.stdout
    assert list(scratch.iterdir()) == []


def test_ctrl_c_ends_it_with_status_1_and_leaves_nothing(owl, scratch):
    with owl.spawn("demo", stdout=PIPE, stderr=PIPE) as demo:
        read_until(demo, "starts Run 1 of #1")
        demo.send_signal(signal.SIGINT)
        _, said = demo.communicate()

    assert (demo.returncode, said) == (1, "Error: The demo was ended before its last Job.\n")
    assert list(scratch.iterdir()) == []


def test_on_a_desktop_it_opens_the_window_and_stays_for_the_user_to_decide(tmp_path, scratch):
    with Desktop(keyring=False) as desktop, closing(ScreenReader(desktop)) as sees:
        outer = Owl(tmp_path / "own-home", sees.env | {"TMPDIR": str(scratch)})
        with outer, outer.spawn("demo", stdout=PIPE) as outer.app:
            try:
                sees.follow(outer.app.pid)
                inner = Owl(read_until(outer.app, "OWL_HOME=").partition("=")[2].strip())
                assert desktop.window("Owl", pid=outer.app.pid)
                sees.find("pantry: 3 Jobs are ready, and pass together on main")
                (move,) = inner.json("land")["moves"]
                assert (move["jobs"], move["needs_check"]) == ([1, 2, 3], False)
                inner.run("jobs", "retry", 6, "--note", "From the caller")
                inner.run("jobs", "extend", 7)
                for job_id in (6, 7):
                    inner.wait_for(job_id, "review")
            finally:
                outer.app.terminate()
            assert "Every Job ended as scripted" in outer.app.stdout.read()

    assert outer.app.returncode == 0
    assert list(scratch.iterdir()) == []
