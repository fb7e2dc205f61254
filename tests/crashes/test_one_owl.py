"""The lock: one Owl a home, whether it is the app or a command."""

import json
import signal
import subprocess
import sys

import pytest

from owl_desktop.control.app import GetStatus, Quit
from owl_desktop.control.jobs import StartJob
from owl_desktop.control.projects import EditProject, ProjectOptions
from owl_desktop.core.errors import OwlError
from owl_desktop.service.client import Client
from owl_desktop.service.lock import lock_if_free
from tests.support.waiting import wait_until


@pytest.mark.parametrize(
    "attempt", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, 6))]
)
def test_twenty_adds_at_once_while_the_app_comes_and_goes_give_twenty_jobs(site, attempt):
    site.start_app("--headless")
    adds = [
        site.spawn("add", f"Job {n}", "--project", "api", "--json", stdout=subprocess.PIPE)
        for n in range(20)
    ]
    wait_until(site.jobs, "the first Job")
    while site.app.returncode is None or any(add.poll() is None for add in adds):
        if site.app.returncode is not None:
            site.start_app("--headless")
        site.client.send(Quit())
        assert site.app.wait(60) == 0
    told = [json.loads(add.communicate()[0]) for add in adds]
    assert [job["title"] for job in told] == [f"Job {n}" for n in range(20)]
    assert {job.id: job.title for job in site.jobs().values()} == {
        job["id"]: job["title"] for job in told
    }


def test_of_three_apps_started_at_once_one_stays(site):
    apps = [site.spawn("app", "--headless", stderr=subprocess.PIPE) for _ in range(3)]
    try:
        wait_until(lambda: sum(app.poll() is not None for app in apps) == 2)
    finally:
        for app in apps:
            app.terminate()
    said = sorted(app.communicate()[1].strip() for app in apps)
    assert said == ["", *["Error: Owl is running already, as the app or for “owl start”."] * 2]
    assert site.log.count("starting") == 1


def test_a_command_gives_up_in_words_on_a_lock_that_is_never_let_go(site):
    with lock_if_free(site.paths), pytest.raises(OwlError, match=r"holds .*owl\.lock"):
        Client(site.paths, patience_seconds=0.1).send(GetStatus())


def test_a_command_gives_up_in_words_on_a_suspended_app(site):
    site.start_app("--headless").send_signal(signal.SIGSTOP)
    try:
        with pytest.raises(OwlError, match="suspended"):
            site.client.send(GetStatus())
    finally:
        site.app.send_signal(signal.SIGCONT)
    assert site.client.send(GetStatus()).running


def test_a_command_that_needs_the_app_says_so(site):
    with pytest.raises(OwlError, match="Owl is not running"):
        site.client.send(StartJob(site.add()))


def test_ctrl_c_in_a_command_that_holds_the_lock_ends_its_processes(site, offspring):
    began = site.notes / "began"
    site.client.send(EditProject("api", ProjectOptions(checks=(f"touch {began}; sleep 600",))))
    offspring.begin()
    trying = site.spawn("project", "try", "api")
    wait_until(began.exists)
    trying.send_signal(signal.SIGINT)
    assert trying.wait(60) == 130
    assert offspring.alive() == []


def test_a_command_to_a_running_app_loads_neither_qt_nor_sqlalchemy(site):
    site.start_app("--headless")
    script = (
        "import sys\n"
        "from owl_desktop.control.app import GetStatus\n"
        "from owl_desktop.service.client import Client, Paths\n"
        "assert Client(Paths.current()).send(GetStatus()).running\n"
        "assert not {'PySide6', 'sqlalchemy', 'filelock', 'psutil'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script], env=site.env, check=True)
