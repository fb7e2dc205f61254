"""What only a real process can show."""

import re
import signal
from subprocess import PIPE

import psutil
import pytest

from tests.support.cli import FAILS, KEEPS_WORKING
from tests.support.waiting import wait_until
from tests.support.workbench import is_gone

HEAVY = {"PySide6", "sqlalchemy", "alembic", "rich", "psutil", "keyring", "tomlkit"}
HEAVY |= {"hashlib", "cronsim"}


@pytest.mark.parametrize("line", ["add Fix -p api", "status", "jobs list", "config get grace"])
def test_a_command_sent_over_the_socket_imports_nothing_heavy(owl, process, line):
    process.env["PYTHONPROFILEIMPORTTIME"] = "1"

    imported = set(re.findall(r"\| +(\w+)", process.run(*line.split()).stderr))

    assert "click" in imported
    assert imported & HEAVY == set()


def test_start_with_the_app_closed_runs_only_that_job_here(closed, process):
    older, wanted = closed.add("Older"), closed.add("Wanted")
    closed("shift", "start")

    assert process.json("start", wanted)["state"] == "review"
    assert closed.job(older)["runs"] == []
    assert not closed.json("status")["running"]


def test_start_with_the_app_closed_exits_1_unless_the_run_succeeded(closed, process):
    assert "status 3" in process.run("start", closed.add("Break", does=FAILS), status=1).stderr
    assert "no Job #99" in process.run("start", 99, status=1).stderr


def test_ctrl_c_during_such_a_start_interrupts_the_run_and_keeps_the_job(closed, process):
    job_id = closed.add("Go on", does=KEEPS_WORKING)
    log = closed.paths.agent_log(job_id, 1)

    with process.spawn("start", job_id, stdout=PIPE, stderr=PIPE) as start:
        wait_until(lambda: log.exists() and log.read_text(), "the Agent")
        start.send_signal(signal.SIGINT)
        _, said = start.communicate()

    assert (start.returncode, "was interrupted" in said) == (1, True)
    job = closed.job(job_id)
    assert (job["state"], job["runs"][0]["outcome"]) == ("pending", "interrupted")


def test_ctrl_c_while_waiting_for_the_apps_run_leaves_it_running(owl, process):
    job_id = owl.add("Go on", does=KEEPS_WORKING)

    with process.spawn("start", job_id, "--wait", stderr=PIPE) as start:
        owl.wait_for(job_id, lambda job: "Working." in owl("logs", job_id, status=None).out)
        start.send_signal(signal.SIGINT)
        start.communicate()

    assert (start.returncode, owl.job(job_id)["state"]) == (130, "active")


def test_ctrl_c_ends_a_trial_that_the_app_is_running(owl, process, tmp_path):
    pid = tmp_path / "pid"
    owl("project", "set", "api", "--check", f"echo $$ > {pid}; exec sleep 600")

    with process.spawn("project", "try", "api") as trial:
        check = psutil.Process(int(wait_until(lambda: pid.exists() and pid.read_text())))
        trial.send_signal(signal.SIGINT)

    assert trial.returncode == 130
    wait_until(lambda: is_gone(check), "the end of the check")


def test_quit_warns_of_a_last_run_and_returns_once_the_app_has_exited(closed, process):
    job_id = closed.add("Go on", "--ttl", 1, does=KEEPS_WORKING)
    app = process.start_app("--headless")
    closed("start", job_id)

    assert "It is the Job's last" in closed("quit").err
    assert app.poll() == 0


def test_owl_alone_with_no_display_says_what_to_do(process):
    del process.env["QT_QPA_PLATFORM"]

    assert "owl app --headless" in process.run(status=1).stderr


def test_a_reader_that_leaves_early_gets_no_complaint(owl, process):
    owl("import", "-", "-p", "api", stdin="".join(f"- Task {n}\n" for n in range(300)))

    with process.spawn("jobs", "list", "--json", stdout=PIPE, stderr=PIPE) as listing:
        listing.stdout.close()
        assert listing.stderr.read() == ""


def test_a_pipe_gets_utf_8_whatever_the_locale(owl, process):
    owl.add("Café 語")
    process.env |= {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}

    assert process.json("jobs", "show", 1)["title"] == "Café 語"
