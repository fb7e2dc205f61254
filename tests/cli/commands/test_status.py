import pytest

from tests.support.cli import AGENT, KEEPS_WORKING
from tests.support.ports import SERVES, port_in


@pytest.mark.parametrize(
    ("raised", "code", "cap"),
    [
        (0, "project_cap", "Project api allows 1 Run"),
        (1, "account_cap", "Account local allows 1 Run"),
        (2, "global_cap", "Owl allows 1 Run"),
    ],
)
def test_status_names_the_cap_that_binds(owl, app, raised, code, cap):
    for kind, name in [("project", "api"), ("account", "local")][:raised]:
        owl(kind, "set", name, "--max-parallel", 2)
    first, second = owl.add("First", does=KEEPS_WORKING), owl.add("Second")
    app.leave()
    owl.wait_for(first, lambda job: job["runs"])

    assert owl.job(second)["reason"]["code"] == code
    assert f"Waits for #{first}: {cap}" in owl("status").words


def test_status_says_when_focus_puts_a_job_ahead_before_and_after_it_starts(owl, app):
    owl.add_project("web")
    older, focused = owl.add("Older"), owl.add("Focused", project="web", does=KEEPS_WORKING)
    assert "Focus puts" not in owl("status").out
    owl("focus", "web")
    assert f"Focus puts #{focused} ahead of #{older}." in owl("status").words

    app.leave()
    owl.wait_for(focused, lambda job: job["runs"])

    assert f"Focus put it ahead of #{older}." in owl("status").words


def test_focus_is_shown_and_cleared(owl):
    owl("focus", "api")
    assert owl.json("focus") == {"local": "api"}

    owl("focus", "--clear")
    assert "No Project has the Focus" in owl("focus").out


def test_a_terminal_gets_the_first_twenty_jobs_and_a_pipe_gets_all(owl):
    owl("import", "-", "-p", "api", stdin="".join(f"- Task {n}\n" for n in range(23)))

    brief = owl("status", columns=100).out

    assert brief.count("Task ") == 20
    assert "and 3 more" in brief
    assert owl("status", "--all", columns=100).out.count("Task ") == 23
    assert owl("status").out.count("Task ") == 23


def test_status_shows_a_ceiling_and_never_calls_an_unknown_reading_zero(owl):
    usage = '{"owl": "usage", "window": "five_hour", "percent": 78, "resets_at": 4000000000}'
    owl("start", owl.add("Use it up", does=f"echo '{usage}'"), "--wait")
    waiting = owl.add("Next")

    words = owl("status").words

    assert "78% ceiling 80%" in words
    assert "week unknown" in words
    assert owl.job(waiting)["reason"]["code"] == "ceiling"
    assert owl.job(waiting)["reason"]["text"] in words


def test_a_pause_is_kept_with_the_app_closed(closed):
    job_id = closed.add("Later")

    closed("pause")
    assert closed.json("status")["paused"]
    assert closed.job(job_id)["reason"]["code"] == "paused"
    closed("resume")
    assert not closed.json("status")["paused"]


def test_a_shift_works_while_the_user_is_here(owl):
    owl("account", "add", "other", "--driver", "command", "--command", AGENT)
    job_id = owl.add("Now")
    assert owl.job(job_id)["reason"]["code"] == "machine_in_use"

    assert "Shift on local until" in owl("shift", "start", "--for", "2h", "--account", "local").out
    owl.wait_for(job_id, lambda job: job["state"] == "review")

    assert "Shift on local until" in owl("status").words
    owl("shift", "stop")
    assert owl.json("status")["shifts"] == []


def test_a_shift_begun_with_the_app_closed_warns_that_nothing_starts(closed):
    assert "The app is closed" in closed("shift", "start").err


def test_status_points_out_a_broken_settings_file(closed):
    closed.paths.config_file.write_text("grace = \n")

    assert "config.toml" in closed("status").out


def test_the_port_of_a_frozen_run_is_shown_with_the_command_that_frees_it(owl, tmp_path):
    (tmp_path / "serve").write_text(f"{SERVES} {tmp_path}/port")
    job_id = owl.add("Serve", does=f"sh {tmp_path}/serve")
    owl("start", job_id)
    port = port_in(tmp_path / "port")

    owl("pause")

    owl.wait_for(job_id, lambda job: job["run"]["ports"] == [port])
    assert owl.json("status")["jobs"][0]["run"]["remedy"]["command"] == ["owl", "stop", "1"]
    for words in (owl("status").words, owl("jobs", "show", job_id).words):
        assert f"It holds port {port}. Stop #1: owl stop 1" in words
    owl("resume")
    owl.wait_for(job_id, lambda job: job["run"]["ports"] == [] and not job["run"]["remedy"])
