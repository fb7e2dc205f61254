"""What scripts are written against. Names may be added to these, and never taken away."""

from datetime import datetime

import click
import pytest

from tests.support.cli import FAILS, KEEPS_WORKING, commands

ADD_OPTIONS = (
    "--file --project --title --ttl --retries --backoff --retry-delay --timeout --model --effort "
    "--base --plan --manual --after --key"
)
ACCOUNT_OPTIONS = (
    "--program --command --token-stdin --api-key-stdin --env --five-hour --weekly --daily-usd "
    "--max-parallel"
)
PROJECT_OPTIONS = (
    "--account --name --base --check --setup --copy --env --max-parallel --allow-host "
    "--allow-write --allow --no-sandbox"
)
PROMISED = {
    "app": "--hidden --headless",
    "report": "--since",
    "add": ADD_OPTIONS,
    "import": "--project --manual --dry-run",
    "jobs list": "--state",
    "jobs edit": f"{ADD_OPTIONS} --queued",
    "jobs extend": "--ttl",
    "jobs retry": "--note",
    "jobs accept": "--merge --pr",
    "logs": "-f --run --raw",
    "start": "--wait",
    "shift start": "--for --account --until-empty",
    "focus": "--clear",
    "account add": f"--driver {ACCOUNT_OPTIONS}",
    "account set": ACCOUNT_OPTIONS,
    "project add": PROJECT_OPTIONS,
    "project set": PROJECT_OPTIONS,
    "rule add": "--project --when --queue-run",
    "routine add": "--project --cron --prompt",
    "forecast": "--from --until",
    **dict.fromkeys(["quit", "demo", "doctor", "status", "stop", "pause", "resume", "gc"], ""),
    **dict.fromkeys(["queue list", "queue reorder", "queue remove", "shift stop", "simulate"], ""),
    **dict.fromkeys(["jobs show", "jobs diff", "jobs drop", "jobs restore"], ""),
    **dict.fromkeys(["account list", "account login", "account remove"], ""),
    **dict.fromkeys(["project list", "project show", "project try", "project remove"], ""),
    **dict.fromkeys(["rule list", "rule remove", "routine list", "routine remove"], ""),
    **dict.fromkeys(["config list", "config get", "config set"], ""),
}
DEFAULTS = {
    "idle_after": "10m",
    "grace": "15m",
    "require_power": "true",
    "keep_awake": "true",
    "max_parallel": "1",
    "safety_pass": "30s",
    "review_limit": "20",
    "keep_logs": "30d",
    "theme": "system",
    "hours": "any time",
    "back_at": "none",
    "start_at_login": "false",
    "ttl": "10",
    "retries": "2",
    "backoff": "exponential",
    "retry_delay": "2m",
    "timeout": "4h",
    "stall": "15m",
    "min_free_disk": "2GB",
    "notify_command": "none",
    "reduce_motion": "system",
    "check_timeout": "30m",
    "morning_ceiling": "30%",
}
LISTED_JOB = {
    *("id", "title", "project", "account", "state", "position"),
    *("ttl", "manual", "branch", "worktree", "reason"),
}


def flags_by_command():
    return {
        " ".join(path): {
            flag for each in command.params for flag in each.opts + each.secondary_opts
        }
        for path, command in commands()
        if not isinstance(command, click.Group)
    }


def has(record, **expected):
    assert {key: record[key] for key in expected} == expected


def test_every_promised_command_has_its_flags():
    flags = flags_by_command()
    missing = {name: set(wanted.split()) - flags[name] for name, wanted in PROMISED.items()}
    assert {name: lost for name, lost in missing.items() if lost} == {}


def test_every_command_that_reports_or_creates_takes_json():
    without = {name for name, flags in flags_by_command().items() if "--json" not in flags}
    assert without == {"app", "completion", "jobs talk"}


def test_the_settings_have_their_promised_defaults(bare):
    assert {key: bare("config", "get", key).out.strip() for key in DEFAULTS} == DEFAULTS


def test_a_new_job_has_every_key_and_nulls_for_what_it_lacks(closed):
    job = closed.json("add", "Fix the login\n\nIt fails on Mondays.", "--project", "api")

    has(job, id=1, title="Fix the login", prompt="Fix the login\n\nIt fails on Mondays.")
    has(job, project="api", account="local", state="pending", position=1, ttl=10, manual=False)
    has(job, branch=None, worktree=None, runs=[])
    has(job["reason"], code="app_stopped", until=None)
    assert "not running" in job["reason"]["text"]
    assert closed.job(1) == job


def test_runs_are_oldest_first_and_times_have_an_offset(owl):
    job_id = owl.add("Break", "--retry-delay", "1h", does=FAILS)
    for _ in range(2):
        owl("start", job_id, "--wait", status=1)

    job = owl.job(job_id)

    has(job, ttl=8, branch="owl/1-break")
    assert job["worktree"].startswith(str(owl.paths.data))
    first, second = job["runs"]
    assert first["id"] < second["id"]
    has(first, outcome="failed", frozen=False)
    assert "status 3" in first["detail"]
    assert job["reason"]["code"] == "backoff"
    for moment in (first["started_at"], first["ended_at"], job["reason"]["until"]):
        assert datetime.fromisoformat(moment).utcoffset() is not None


def test_an_open_run_has_no_outcome_and_no_end(owl):
    job = owl.json("start", owl.add("Go on", does=KEEPS_WORKING))

    has(job, state="active", position=1, reason=None)
    has(job["runs"][0], outcome=None, ended_at=None, frozen=False)


def test_the_queue_lists_the_jobs_that_hold_a_position_in_its_order(owl):
    first, _, dropped, last = (
        owl.add("First"),
        owl.add("Kept back", "--manual"),
        owl.add("Dropped"),
        owl.add("Last"),
    )
    owl("queue", "remove", dropped)
    owl("queue", "reorder", f"#{last}", 1)

    queue = owl.json("queue", "list")

    assert [(job["id"], job["position"]) for job in queue] == [(last, 1), (first, 2)]
    assert all(job.keys() >= LISTED_JOB for job in queue + owl.json("jobs", "list"))
    assert [job["id"] for job in owl.json("jobs", "list", "--state", "Cancelled")] == [dropped]


def test_status_has_every_unfinished_job_even_on_a_terminal(owl):
    owl("import", "-", "-p", "api", stdin="".join(f"- Task {n}\n" for n in range(25)))
    owl("jobs", "drop", 1)

    status = owl.json("status", columns=80)

    has(status, running=True, paused=False, idle=False, on_power=True)
    assert [job["id"] for job in status["jobs"]] == list(range(2, 26))
    assert all(job.keys() >= LISTED_JOB for job in status["jobs"])
    assert [account["name"] for account in status["accounts"]] == ["local"]


def test_status_with_the_app_closed_and_no_desktop_does_not_know_idleness(bare):
    has(bare.json("status"), running=False, paused=False, idle=None, jobs=[], accounts=[])


@pytest.mark.parametrize("group", ["queue", "jobs", "account", "project", "rule", "routine"])
def test_an_empty_list_is_an_empty_array_or_a_sentence(bare, group):
    assert bare.json(group, "list") == []
    assert bare(group, "list").out.strip()


def test_the_command_driver_gets_the_prompt_and_numbers_and_may_report_usage(owl):
    usage = '{"owl": "usage", "window": "weekly", "percent": 12, "resets_at": 4000000000}'
    job_id = owl.add("Report", does=f"echo '{usage}'; echo job $OWL_JOB_ID run $OWL_RUN_NUMBER")

    owl("start", job_id, "--wait")

    assert f"job {job_id} run 1" in owl("logs", job_id).out
    windows = owl.json("account", "list")[0]["windows"]
    assert {each["window"]: each["percent"] for each in windows} == {
        "five_hour": None,
        "weekly": 12,
    }
