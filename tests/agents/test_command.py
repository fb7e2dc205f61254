import pytest

from owl_desktop.agents.driver import Entry, EntryKind, Failed, Finished
from owl_desktop.agents.registry import driver_named
from owl_desktop.core.accounts import Account, SignIn, Tool, Window


def account(command, **fields):
    return Account(id=1, name="work", driver="command", command=command, **fields)


def run(bench, command, **fields):
    return bench.carry_out(bench.assignment(bench.identity(account(command)), **fields))


def test_the_command_gets_the_whole_prompt_in_the_worktree(bench):
    outcome = run(bench, "cat > told; echo Done.", prompt="$(date) é")

    assert (bench.worktree / "told").read_text() == "$(date) é\n\nNobody can answer.\n"
    assert outcome.verdict == Finished("Done.")


def test_the_command_is_told_of_its_job_and_its_secret(bench):
    show = "echo $OWL_JOB_ID $OWL_RUN_NUMBER $OWL_MODEL $OWL_EFFORT $OWL_BUDGET_USD $OWL_SECRET"
    identity = bench.identity(account(show, sign_in=SignIn.TOKEN), "dummy")
    outcome = bench.carry_out(bench.assignment(identity, model="m", effort="e", budget_usd=1.5))

    assert outcome.verdict == Finished("7 2 m e 1.50 dummy")


def test_the_accounts_variables_win_over_the_projects_and_gits_over_both(bench):
    env = {"A": "account", "GIT_CONFIG_COUNT": "0"}
    identity = bench.identity(account("echo $A $B $GIT_CONFIG_COUNT", env=env))
    assignment = bench.assignment(identity, project_env={"A": "project", "B": "project"})

    assert bench.carry_out(assignment).verdict == Finished("account project 1")


@pytest.mark.parametrize(
    ("command", "detail"),
    [
        ("echo Broke. >&2; exit 3", "The command exited with status 3.\nBroke."),
        ("kill -9 $$", "The command was killed by signal 9."),
    ],
)
def test_any_exit_but_zero_is_a_failure(bench, command, detail):
    assert run(bench, command).verdict == Failed(detail)


@pytest.mark.parametrize(
    "line",
    [
        b'{"owl": "usage", "window": "five_hour", "percent": 82, "resets_at": 1798185077}\n',
        b'{"owl": "Usage", "window": "FIVE_HOUR", "percent": "82%", "resets_at": "1798185077"}\r\n',
        b'[###]\r{"owl": "usage", "window": "five_hour", "percent": 82, "resets_at": 1798185077}',
    ],
)
def test_a_usage_line_becomes_a_reading_and_a_note(new_reader, line):
    reader = new_reader("command")
    reader.feed(line)
    [reading] = reader.poll().readings

    assert reading.window is Window.FIVE_HOUR
    assert (reading.percent, reading.resets_at) == (82, 1798185077)
    assert reader.verdict(0) == Finished("")
    assert driver_named("command").transcript().feed(line) == [
        Entry(EntryKind.NOTE, "Used 82% of five hours.")
    ]


def test_a_usage_line_may_give_the_money_spent(new_reader):
    reader = new_reader("command", daily_usd=5)
    reader.feed(b'{"owl": "usage", "usd": 0.42}')

    assert reader.poll().usd == 0.42


def test_a_reset_in_milliseconds_does_not_hold_an_account_for_ever(new_reader):
    reader = new_reader("command")
    reader.feed(b'{"owl": "usage", "window": "weekly", "percent": 99, "resets_at": 1798185077000}')

    assert reader.poll().readings[0].resets_at is None


@pytest.mark.parametrize(
    "rest", ['"daily", "percent": 5', '"weekly", "percent": -1', '"weekly", "percent": NaN']
)
def test_a_mistaken_usage_line_is_pointed_out_and_not_counted(new_reader, rest):
    line = f'{{"owl": "usage", "window": {rest}}}'.encode()
    reader = new_reader("command")
    reader.feed(line)
    [entry] = driver_named("command").transcript().feed(line)

    assert reader.poll().readings == ()
    assert entry.kind is EntryKind.ERROR


@pytest.mark.parametrize(
    "command", ["git status", "cd src && make", "A=1 agent", "./agent.sh", "f () { :; }; f"]
)
def test_a_command_that_may_work_is_a_tool_with_no_sandbox_and_no_probe(bench, command):
    assert driver_named("command").find_tool(bench.identity(account(command))) == Tool(command)


@pytest.mark.parametrize("program", ["no-such-agent", "/no/such/agent"])
def test_a_missing_program_is_found_before_any_run(bench, program):
    tool = driver_named("command").find_tool(bench.identity(account(f"{program} --yes")))

    assert f"“{program}” was not found" in tool.problem
