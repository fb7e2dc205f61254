"""The real app takes a Job to review, led by the real idle time."""

import ctypes
import subprocess
import sys
import threading
from contextlib import contextmanager

from tests.support.owl_process import Owl
from tests.support.repositories import git, make_repository
from tests.support.waiting import wait_until

AGENT = """
import pathlib, sys, time
folder = pathlib.Path(sys.argv[0]).parent
with (folder / "beats").open("ab", buffering=0) as beats:
    while not (folder / "finish").exists():
        beats.write(b".")
        time.sleep(0.005)
pathlib.Path("é.txt").write_bytes(sys.stdin.buffer.read())
"""


@contextmanager
def user_at_work():
    def move_mouse():
        while not left.wait(0.05):
            for step in (5, -5):
                ctypes.windll.user32.mouse_event(1, step, step, 0, 0)

    left, hand = threading.Event(), threading.Thread(target=move_mouse)
    hand.start()
    try:
        yield
    finally:
        left.set()
        hand.join()


def is_beating(beats):
    before = beats.stat().st_size
    subprocess.run([sys.executable, "-c", "import time; time.sleep(0.1)"], check=True)
    return beats.stat().st_size > before


def test_a_job_freezes_thaws_reaches_review_and_is_merged(tmp_path):
    repository, beats = make_repository(tmp_path / "my project"), tmp_path / "beats"
    (agent := tmp_path / "my agent.py").write_text(AGENT, "utf-8")
    with Owl(tmp_path / "home") as owl:
        owl.start_app("--headless")
        owl.set(idle_after="3s", min_free_disk="20MB")
        owl.run(
            "account", "add", "a", "--driver=command", f'--command="{sys.executable}" "{agent}"'
        )
        owl.run("project", "add", repository, "--check=git status && echo checked")
        job_id = owl.json("add", "--project=my project", "Say “hoot” 🦉")["id"]
        wait_until(beats.exists, lambda: f"the Agent of {owl.job(job_id)}")
        with user_at_work():
            owl.wait_for(job_id, lambda job: job.runs[0].frozen)
            wait_until(lambda: not is_beating(beats))
        wait_until(lambda: is_beating(beats))
        (tmp_path / "finish").touch()
        job = owl.wait_for(job_id, "review")
        assert len(job.runs) == 1
        assert "Say “hoot” 🦉" in git(repository, "show", f"{job.branch}:é.txt")
        assert "hoot" in owl.run("jobs", "diff", job_id).stdout
        owl.run("jobs", "accept", job_id, "--merge")
        assert (repository / "é.txt").exists()
        owl.quit()
