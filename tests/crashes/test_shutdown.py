"""Quit, signals and logout. `./dev test-crashes` shuts down 100 times under load."""

import json
import random
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
import pytest

from owl_desktop.control.app import GetStatus, Quit, StartShift
from owl_desktop.control.jobs import AddJob, JobOptions, StartJob
from tests.crashes.site import Site
from tests.support.desktop import Desktop
from tests.support.waiting import wait_until

WATCHED_APP = Path(__file__).with_name("watched_app.py")
WAYS = ["Quit", "SIGTERM", "SIGINT"]
QUICK = [("Quit", "headless", 0), ("SIGTERM", "window", 0), ("SIGINT", "headless", 0)]
ALL = [
    pytest.param(WAYS[seed % 3], "window" if seed % 2 else "headless", seed, marks=pytest.mark.slow)
    for seed in range(1, 101)
]


@pytest.fixture(scope="module")
def desktop():
    with Desktop(keyring=False) as desktop:
        yield desktop


def as_stored(job):
    return job.state, job.ttl, job.failures, job.runs, job.history, job.changed_at


def backing_off_job(owl):
    job_id = owl.add("fail", retry_delay=3600)
    owl.client.send(StartJob(job_id))
    owl.wait_for(job_id, lambda job: job.failures)
    return job_id


def assert_ended_in_order(owl, *working):
    assert owl.log.splitlines()[-1].endswith("shutdown complete")
    assert " ERROR " not in owl.log
    assert "closed database" not in owl.log
    for job in map(owl.job, working):
        assert job.state in ("pending", "review"), job
        assert {run.cause for run in job.runs} <= {"quit", "passed"}, job
        if job.branch:
            owl.assert_files_are_on(job.branch, job.id)


def backlog_job(number):
    return AddJob(prompt=f"Job {number}", project="api", options=JobOptions(manual=True))


@pytest.mark.parametrize(("way", "mode", "seed"), [*QUICK, *ALL])
def test_a_shutdown_under_load_is_orderly(request, tmp_path, offspring, way, mode, seed):
    chance = random.Random(seed)
    env = request.getfixturevalue("desktop").env if mode == "window" else None
    with Site(tmp_path, env) as owl, ExitStack() as load:
        offspring.begin()
        argv = [sys.executable, WATCHED_APP, "app", *([] if env else ["--headless"])]
        with (tmp_path / "out").open("w") as out, (tmp_path / "errors").open("w") as errors:
            owl.app = subprocess.Popen(argv, env=owl.env, stdout=out, stderr=errors)
        wait_until(owl.client.app_is_running)
        if env:
            request.getfixturevalue("desktop").window(pid=owl.app.pid)
        waiting = [backing_off_job(owl)]
        working = [owl.add("hold stubborn" if seed % 10 == 5 else "hold"), owl.add("hold")]
        working += [owl.add("hold"), owl.add()]  # the last waits for a slot
        owl.client.send(StartShift())
        waiting.append(working.pop())
        before = [as_stored(owl.job(job_id)) for job_id in waiting]
        added = load.enter_context(owl.stream_of(backlog_job))
        load.enter_context(owl.stream_of(lambda _: GetStatus(limit=20), "status"))
        if chance.random() < 0.75 or not seed:  # or else the Runs are still being prepared
            wait_until(lambda: all(map(owl.written, working)), "the Agents")
        time.sleep(chance.uniform(0, 0.3))

        began = time.monotonic()
        owl.ask(Quit()) if way == "Quit" else owl.app.send_signal(getattr(signal, way))
        assert owl.app.wait(60) == 0, owl.log
        assert time.monotonic() - began <= 10 or not seed
        load.close()

        assert offspring.alive() == []
        assert json.loads((tmp_path / "out").read_text()) == []
        assert (tmp_path / "errors").read_text() == ""
        assert_ended_in_order(owl, *working)
        assert [as_stored(owl.job(job_id)) for job_id in waiting] == before
        titles = {job.title for job in owl.jobs().values()}
        assert {command.prompt for _, command, is_answered in added if is_answered} <= titles


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_logout_that_signals_every_process_fails_no_run(site, number):
    app = psutil.Process(site.start_app("--headless").pid)
    site.start_working(job_id := site.add("hold", retries=0))
    for process in [*app.children(recursive=True), app]:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)
    assert site.app.wait(60) == 0
    assert_ended_in_order(site, job_id)


@pytest.mark.parametrize("with_signal", [False, True])
def test_a_logout_that_takes_the_display_is_a_shutdown_too(tmp_path, with_signal):
    with Desktop(keyring=False) as desktop, Site(tmp_path, desktop.env) as owl:
        desktop.window(pid=owl.start_app().pid)
        owl.start_working(job_id := owl.add("hold"))
        if with_signal:
            owl.app.terminate()
        desktop.kill("display")
        assert owl.app.wait(60) == 0
        assert_ended_in_order(owl, job_id)


def start_script(owl, script):
    """Starts the app after a script has prepared its process."""
    script += "\nfrom owl_desktop.cli import main; main()"
    owl.app = subprocess.Popen([sys.executable, "-c", script, "app", "--headless"], env=owl.env)
    wait_until(owl.client.app_is_running)


_SESSION_ENDS = """
import os, signal
from PySide6.QtCore import QCoreApplication

def end_session(*_):
    application = QCoreApplication.instance()
    application.aboutToQuit.connect(lambda: os._exit(0))
    application.quit()

signal.signal(signal.SIGUSR1, end_session)
"""


def test_a_logout_that_exits_from_within_qt_as_windows_does_is_a_shutdown_too(site):
    start_script(site, _SESSION_ENDS)
    site.start_working(job_id := site.add("hold"))
    site.app.send_signal(signal.SIGUSR1)
    assert site.app.wait(60) == 0
    assert_ended_in_order(site, job_id)


def test_signal_upon_signal_does_not_cut_a_shutdown_short(site):
    site.start_app("--headless")
    site.start_working(job_id := site.add("hold"))
    for number in [signal.SIGINT, signal.SIGTERM] * 3:
        site.app.send_signal(number)
    site.app.wait(60)
    assert_ended_in_order(site, job_id)


_STUCK = """
import threading
from owl_desktop import app
from owl_desktop.runs.local import LocalWorkshop

def wait_for_a_dead_disk(_):
    threading.Event().wait()

app._LONGEST_SHUTDOWN_SECONDS = 0.5
LocalWorkshop.sweep = wait_for_a_dead_disk
"""


def test_a_shutdown_that_is_stuck_says_where_and_ends_the_process(site):
    start_script(site, _STUCK)
    site.app.terminate()
    assert site.app.wait(60) == 1
    assert "in wait_for_a_dead_disk" in site.log


_BUGS = """
import signal, threading

def fail_here_and_on_a_thread(*_):
    threading.Thread(target=lambda: {}["on a thread"]).start()
    raise KeyError("on the main thread")

signal.signal(signal.SIGUSR1, fail_here_and_on_a_thread)
"""


def test_an_uncaught_error_is_logged_and_the_app_carries_on(site):
    start_script(site, _BUGS)
    site.jobs()
    site.app.send_signal(signal.SIGUSR1)
    wait_until(lambda: site.log.count("uncaught error") == 2, lambda: site.log)
    site.client.send(Quit())
    assert site.app.wait(60) == 0
