import codecs
import json
from subprocess import PIPE

import pytest

from tests.support.cli import ASKS, FAILS, KEEPS_WORKING
from tests.support.repositories import files_at, git

PROMPT = "Fix the café login\n\n    pytest tests/test_login.py"


def test_every_option_of_add_reaches_the_job(owl, tmp_path):
    git(tmp_path / "api", "branch", "next")
    first = owl.add("First")

    job = owl.json(
        *("add", "Do it", "--project", "API", "--title", "Own title", "--ttl", "3"),
        *("--retries", "0", "--backoff", "Fixed", "--retry-delay", "10 min", "--timeout", "1h30m"),
        *("--model", "small", "--effort", "low", "--base", "next", "--plan", "--manual"),
        *("--after", f"#{first}", "--key", "once"),
    )

    expected = {
        "title": "Own title",
        "ttl": 3,
        "retries": 0,
        "backoff": "fixed",
        "model": "small",
        "retry_delay_seconds": 600,
        "timeout_seconds": 5400,
        "effort": "low",
        "base": "next",
        "plan": True,
        "manual": True,
        "after": first,
        "key": "once",
        "position": None,
    }
    assert {key: job[key] for key in expected} == expected


def test_a_prompt_is_the_same_however_its_file_or_pipe_was_saved(owl, tmp_path):
    windows = PROMPT.replace("\n", "\r\n") + "\r\n"
    for data in (
        PROMPT.encode(),
        codecs.BOM_UTF8 + windows.encode(),
        windows.encode("utf-16"),
        windows.encode("utf-16-be"),
    ):
        (tmp_path / "task.md").write_bytes(data)
        assert owl.json("add", "--file", "task.md", "-p", "api")["prompt"] == PROMPT
        assert owl.json("add", "-", "-p", "api", stdin=data)["prompt"] == PROMPT


def test_the_project_is_implied_anywhere_inside_its_folder(owl, monkeypatch):
    inside = owl.add_project("web") / "src"
    inside.mkdir()
    monkeypatch.chdir(inside)

    assert owl.json("add", "Fix it")["project"] == "web"
    assert owl.json("add", "Fix it", "--project", "api")["project"] == "api"


def test_adding_a_key_again_gives_the_job_that_exists(owl):
    first = owl.add("First", "--key", "deps")

    assert owl.add("Second", "--key", "deps") == first
    assert "Nothing was added" in owl("add", "Third", "-p", "api", "--key", "deps").out
    assert owl.queue() == [first]


def test_edit_changes_only_what_it_is_given_and_can_clear_an_option(owl):
    job_id = owl.add("Old", "--model", "small", "--ttl", "4")

    job = owl.json("jobs", "edit", job_id, "New prompt", "--clear", "model")

    assert (job["title"], job["prompt"], job["model"], job["ttl"]) == (
        *("New prompt", "New prompt"),
        *(None, 4),
    )


def test_a_job_moves_to_the_backlog_and_back_to_its_place(owl):
    first, second = owl.add("First"), owl.add("Second")

    assert "in the Backlog" in owl("jobs", "edit", first, "--manual").out
    assert owl.queue() == [second]
    assert "at position 1" in owl("jobs", "edit", first, "--queued").out


def test_work_goes_from_start_through_its_diff_to_a_merge(owl, tmp_path):
    job_id = owl.add("Write a file")

    assert "owl jobs accept 1 --merge" in owl("start", job_id, "--wait").out
    shown = owl("jobs", "show", job_id).words
    assert all(part in shown for part in ("Wrote it.", "passed test -f a.txt", "unattended"))
    assert owl("jobs", "diff", job_id).out.endswith("+++ b/new.txt\n@@ -0,0 +1 @@\n+new\n")
    assert owl("jobs", "diff", job_id, "--stat").words == "added +1 −0 new.txt"
    assert "1 to review" in owl("report").out
    assert "Merged" in owl("jobs", "accept", job_id, "--merge").out
    assert "new.txt" in files_at(tmp_path / "api", "main")
    assert owl.job(job_id)["state"] == "done"


def test_a_diff_names_renamed_deleted_and_binary_files(owl, tmp_path):
    owl("project", "set", "api", "--clear", "check")
    job_id = owl.add("Shuffle", does=r"git mv a.txt b.txt; printf '\0\1' > blob")
    owl("start", job_id, "--wait")

    diff = owl("jobs", "diff", job_id).out

    assert diff.startswith("diff --git ")
    assert "rename from a.txt\nrename to b.txt\n" in diff
    assert "Binary files /dev/null and b/blob differ" in diff
    assert "a.txt → b.txt" in owl("jobs", "diff", job_id, "--stat").out


def test_a_blocked_job_shows_its_question_and_takes_an_answer(owl):
    job_id = owl.add("Migrate", does=ASKS)

    assert "Which database?" in owl("start", job_id, "--wait", status=1).err
    assert "Which database? owl jobs retry 1 --note TEXT" in owl("status").words
    job = owl.json("jobs", "retry", job_id, "--note", "Use staging")
    assert (job["state"], job["notes"]) == ("pending", ["Use staging"])


def test_an_exhausted_job_is_in_the_status_and_extend_returns_it_to_its_place(owl):
    job_id, later = owl.add("Break", "--ttl", "1", does=FAILS), owl.add("Later")
    owl("start", job_id, "--wait", status=1)
    assert "#1 exhausted Break" in owl("status").words

    assert "with 10 Runs left" in owl("jobs", "extend", job_id).out
    assert owl.json("jobs", "extend", job_id, "--ttl", "2")["ttl"] == 12
    assert owl.queue() == [job_id, later]


def test_a_dropped_job_says_how_to_restore_it(owl):
    job_id = owl.add("Maybe")

    assert "owl jobs restore 1" in owl("jobs", "drop", job_id).out
    assert owl.queue() == []
    assert "at position 1" in owl("jobs", "restore", job_id).out


def test_jobs_can_be_found_by_project_and_by_text(owl):
    owl.add_project("web")
    owl.add("Fix the login"), owl.add("Fix the LOGIN page", project="web"), owl.add("Other")

    def found(*filters):
        return [job["id"] for job in owl.json("jobs", "list", *filters)]

    assert found("--search", "login") == [1, 2]
    assert found("--search", "login", "--project", "web") == [2]


def test_stop_interrupts_the_run_and_keeps_the_place(owl):
    job_id = owl.add("Go on", does=KEEPS_WORKING)
    assert "owl logs 1 -f" in owl("start", job_id).out

    job = owl.json("stop", job_id)

    assert (job["runs"][0]["outcome"], job["position"]) == ("interrupted", 1)


def test_start_ends_a_frozen_run_that_holds_the_slot_only_when_told_to(owl, app):
    frozen = owl.add("Go on", does=KEEPS_WORKING)
    app.leave()
    owl.wait_for(frozen, lambda job: job["runs"])
    app.come_back()
    owl.wait_for(frozen, lambda job: job["runs"][0]["frozen"])
    urgent = owl.add("Urgent")

    assert "--end-frozen" in owl("start", urgent, status=1).err
    assert owl.job(frozen)["state"] == "active"
    owl("start", urgent, "--end-frozen", "--wait")
    assert owl.job(frozen)["runs"][0]["outcome"] == "interrupted"


@pytest.fixture
def ran_twice(owl):
    job_id = owl.add("Break", does=r"printf 'run %s \377\n' $OWL_RUN_NUMBER >&2; exit 1")
    for _ in range(2):
        owl("start", job_id, "--wait", status=1)
    return job_id


def test_logs_are_the_last_runs_unless_another_is_named(owl, ran_twice):
    last = owl("logs", ran_twice)

    assert "run 2" in last.out
    assert "Run 2 ended: failed" in last.err
    assert "run 1" in json.dumps(owl.json("logs", ran_twice, "--run", 1))
    assert "it has had 2 Runs" in owl("logs", ran_twice, "--run", 3, status=1).err


def test_raw_logs_keep_every_byte(owl, ran_twice, process):
    with process.spawn("logs", ran_twice, "--raw", stdout=PIPE) as logs:
        assert logs.stdout.buffer.read() == b"run 2 \xff\n"


def test_following_a_log_prints_as_the_agent_does_and_returns_when_the_run_ends(
    owl, process, tmp_path
):
    cue = tmp_path / "cue"
    job_id = owl.add(
        "Wait", does=f"echo before; until [ -e {cue} ]; do sleep .05; done; echo after"
    )
    owl("start", job_id)

    with process.spawn("logs", job_id, "-f", stdout=PIPE) as logs:
        first = logs.stdout.readline()
        cue.touch()
        assert (first + logs.stdout.read()).split() == ["before", "after"]
    assert logs.returncode == 0
    assert owl.job(job_id)["state"] == "review"


@pytest.mark.parametrize(
    ("status", "outcome", "state"), [(0, "succeeded", "review"), (1, "interrupted", "pending")]
)
def test_an_agent_that_exits_right_at_its_ceiling_has_not_failed(owl, status, outcome, state):
    usage = '{"owl": "usage", "window": "five_hour", "percent": 100}'
    owl("account", "set", "local", "--command", f"touch new.txt; printf '{usage}'; exit {status}")
    job_id = owl.add("Write a file", "--retries", 0)

    owl("start", job_id, "--wait", status=status)

    job = owl.job(job_id)
    assert (job["runs"][0]["outcome"], job["state"]) == (outcome, state)
