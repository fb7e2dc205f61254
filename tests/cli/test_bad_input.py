"""Bad input gets a message that names the cause, the right exit status, and changes nothing."""

import shlex

import pytest

from tests.support.repositories import git

REFUSED = {
    "add '' -p api": "The prompt is empty",
    "add ' \n\t' -p api": "The prompt is empty",
    "add - -p api": "The prompt is empty",
    "add Fix": "--project",
    "add Fix -p apy": "Did you mean “api”?",
    "add Fix -p api --ttl 0": "--ttl: “0” is not a whole number from 1 to 1,000",
    "add Fix -p api --ttl 1001": "from 1 to 1,000",
    "add Fix -p api --retries many": "--retries: “many”",
    "add Fix -p api --timeout 5": "--timeout: “5” is not a duration such as",
    "add Fix -p api --timeout 0s": "timeout must be",
    "add Fix -p api --backoff linear": "fixed, exponential",
    "add Fix -p api --base nope": "“nope”",
    "add Fix -p api --base=--force": "“--force”",
    "add Fix -p api --after 99": "no Job #99",
    "add \udcff -p api": "not valid UTF-8",
    "add --file missing.md -p api": "Cannot read missing.md",
    "add --file api -p api": "Cannot read api",
    "add --file image.png -p api": "image.png",
    "add --file long.md -p api": "1 MiB",
    "jobs show 99": "no Job #99",
    "jobs show seven": "“seven” is not a Job's id",
    "jobs list --state finished": "pending, active",
    "jobs edit 1 --after 2": "cycle",
    "jobs edit 1 '' --title New": "The prompt is empty",
    "jobs extend 1 --ttl 0": "--ttl",
    "jobs retry 1": "it is queued",
    "jobs accept 1": "it is queued",
    "jobs restore 1": "it is queued",
    "logs 1": "no Run yet",
    "start 99": "no Job #99",
    "queue reorder 1 3": "position 3",
    "queue reorder 1 0": "POSITION: “0”",
    "queue reorder 1 -1": "POSITION: “-1”",
    "queue remove 99": "no Job #99",
    "project add plain": "not a git repository",
    "project add unborn": "commit",
    "project add nowhere": "no folder",
    "project set api --account nobody": "no Account named “nobody”",
    "project set api --env SECRET": "NAME=VALUE",
    "project set api --unset-env NOPE": "no variable named “NOPE”",
    "project remove api": "2 unfinished Jobs (#1, #2)",
    "account add other --driver gpt": "claude, codex, command",
    "account add LOCAL --driver command --command true": "exists already",
    "account add other --driver command": "--command",
    "account add other --driver command --command true --five-hour 101": "from 0 to 100",
    "account add other --driver command --command true --token-stdin": "must hold the token",
    "account set local --weekly 150%": "--weekly: “150%”",
    "account remove local": "2 unfinished Jobs",
    "account login local": "no login",
    "focus apy": "Did you mean “api”?",
    "shift start --for soon": "--for: “soon”",
    "shift start --account nobody": "no Account named “nobody”",
    "config set grase 1m": "Did you mean “grace”?",
    "config set grace -5m": "grace: “-5m”",
    "config set idle_after 0s": "the least is 1s",
    "config set morning_ceiling 120%": "from 0 to 100",
    "rule add -p api --when active --queue-run Fix": "review, done, blocked, exhausted",
    "rule add -p api --when done --queue-run 'Look\nat {brnach}'": "line 2, column 4",
    "rule remove 7": "no rule 7",
    "routine add deps -p api --cron '61 2 * * *' --prompt Fix": "minute",
    "routine add deps -p api --cron '0 2 *' --prompt Fix": "has 3 fields",
    "routine remove deps": "no routine named “deps”",
    "import missing.md -p api": "Cannot read missing.md",
    "import image.png -p api": "image.png",
    "import - -p api": "Standard input has no tasks",
}
WRONG_USAGE = {
    "stauts": "Did you mean “status”?",
    "jobs": "Commands:",
    "jobs show": "ID",
    "add": "Give a PROMPT",
    "add fix the login": "put it in quotes",
    "add --force": "Put -- before a prompt",
    "add Fix --file task.md": "not both",
    "jobs edit 1": "at least one thing",
    "jobs accept 1 --merge --pr": "only one of --merge and --pr",
    "logs 1 --raw --json": "only one of",
    "app --hidden --headless": "only one of",
    "account add other": "--driver",
    "account add other --driver command --token-stdin --api-key-stdin": "only one of",
}


@pytest.fixture(params=["owl", "closed"])
def cli(request, tmp_path):
    cli = request.getfixturevalue(request.param)
    cli.add("Second", "--after", cli.add("First"))
    (tmp_path / "plain").mkdir()
    git(tmp_path, "init", "unborn")
    (tmp_path / "image.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    (tmp_path / "long.md").write_text("word " * 220_000)
    return cli


@pytest.mark.parametrize(
    ("cases", "status"), [(REFUSED, 1), (WRONG_USAGE, 2)], ids=["refused", "wrong usage"]
)
def test_bad_input_names_its_cause_and_changes_nothing(cli, request, cases, status):
    before = cli.stored()
    if request.node.callspec.params["cli"] == "closed":
        # It would run an app on this process's main thread.
        cases = {line: cause for line, cause in cases.items() if not line.startswith("start")}

    results = {line: cli(*shlex.split(line), status=None) for line in cases}

    assert {
        line: result
        for line, result in results.items()
        if (result.status, result.out) != (status, "") or cases[line] not in result.err
    } == {}
    assert cli.stored() == before


@pytest.mark.parametrize("line", ["quit", "stop 1"])
def test_a_command_that_needs_the_app_says_that_it_is_closed(bare, line):
    assert "Owl is not running" in bare(*line.split(), status=1).err


def test_a_project_needs_an_account_to_be_chosen_unless_there_is_one(bare):
    assert "owl account add" in bare("project", "add", ".", status=1).err
    for name in ("home", "work"):
        bare("account", "add", name, "--driver", "command", "--command", "true")

    assert "--account: home, work" in bare("project", "add", ".", status=2).err


def test_a_bad_variable_is_not_quoted_back_since_it_may_be_a_secret(closed):
    assert "hunter2" not in closed("account", "set", "local", "--env", "hunter2", status=1).err


@pytest.mark.parametrize(
    ("options", "flag"),
    [
        (("--driver", "command"), "--command"),
        (("--driver", "claude", "--env", "ANTHROPIC_API_KEY=x"), "--api-key-stdin"),
    ],
)
def test_a_refusal_that_the_window_shares_still_names_the_flag(bare, options, flag):
    assert flag in bare("account", "add", "new", *options, status=1).err
