"""Streams that the real programs printed, each with the exit status that went with it."""

import shutil
import threading
from itertools import takewhile
from pathlib import Path

import pytest

from owl_desktop.agents.codex.app_server import ask_app_server
from owl_desktop.agents.driver import (
    Entry,
    EntryKind,
    Failed,
    Finished,
    Invocation,
    OutOfBudget,
    Unusable,
)
from owl_desktop.agents.registry import driver_named
from owl_desktop.core.accounts import Account, Fault, FaultKind, SignIn, Window

CAPTURES = Path(__file__).parents[1] / "support/captures"
SIGN_IN, OUTAGE, LIMIT = FaultKind.SIGN_IN, FaultKind.OUTAGE, FaultKind.USAGE_LIMIT
STREAMS = {
    "claude-400-api-error": (1, Failed),
    "claude-400-credit-low": (1, OUTAGE),
    "claude-401-api-key": (1, SIGN_IN),
    "claude-401-oauth": (1, SIGN_IN),
    "claude-404-bad-model": (1, Failed),
    "claude-429-api-key": (1, OUTAGE),
    "claude-429-five-hour-limit": (1, LIMIT),
    "claude-429-no-limit-headers": (1, OUTAGE),
    "claude-429-weekly-limit-mid-job": (1, LIMIT),
    "claude-500-default-retries": (1, OUTAGE),
    "claude-529-default-retries": (1, OUTAGE),
    "claude-background-task": (0, Finished),
    "claude-both-credentials": (0, Finished),
    "claude-budget-exceeded": (1, OutOfBudget),
    "claude-cheap-usage-probe": (0, Finished),
    "claude-connection-refused": (1, OUTAGE),
    "claude-freeze-130s-during-bash": (0, Finished),
    "claude-freeze-60s-connection-dropped": (0, Finished),
    "claude-freeze-60s-mid-stream": (0, Finished),
    "claude-freeze-660s-mid-stream": (0, Finished),
    "claude-get-usage-env-token": (0, Finished),
    "claude-get-usage-login-offline": (0, Finished),
    "claude-max-turns": (1, Failed),
    "claude-no-limit-headers": (0, Finished),
    "claude-not-logged-in": (1, SIGN_IN),
    "claude-overage-in-use": (0, LIMIT),
    "claude-permission-denied": (0, Finished),
    "claude-resume-unknown-id": (1, Failed),
    "claude-sandbox-git-add": (0, Finished),
    "claude-sandbox-limits": (0, Finished),
    "claude-sandbox-unavailable": (1, Unusable),
    "claude-sandbox-unavailable-falls-open": (0, Finished),
    "claude-sigint-during-bash": (0, Failed),
    "claude-sigint-mid-stream": (0, Failed),
    "claude-sigkill-during-bash": (-9, Failed),
    "claude-sigkill-during-bash-resumed": (0, Finished),
    "claude-sigterm-during-bash": (143, Failed),
    "claude-sigterm-during-bash-resumed": (0, Finished),
    "claude-sigterm-mid-stream": (143, Failed),
    "claude-slash-usage": (0, Finished),
    "claude-success-api-key": (0, Finished),
    "claude-success-subscription": (0, Finished),
    "claude-utilization-changes": (0, Finished),
    "claude-weekly-window-only": (0, Finished),
    "codex-401": (1, SIGN_IN),
    "codex-429-plain": (1, OUTAGE),
    "codex-429-quota": (1, OUTAGE),
    "codex-429-usage-limit": (1, LIMIT),
    "codex-500": (1, OUTAGE),
    "codex-commit-blocked-workspace-write": (0, Finished),
    "codex-connection-refused": (None, OUTAGE),
    "codex-default-sandbox": (0, Finished),
    "codex-freeze-330s-mid-stream": (0, Finished),
    "codex-freeze-60s-connection-dropped": (0, Finished),
    "codex-resumed": (0, Finished),
    "codex-sigint": (1, Failed),
    "codex-sigterm": (1, Failed),
    "codex-success": (0, Finished),
}
APP_SERVER_REPLIES = {
    "codex-app-server-rate-limits-chatgpt": [12, 34],
    "codex-app-server-rate-limits-key": [],
}
ROLLOUT = "codex-rollout-token-count"


def lines_of(name):
    return (CAPTURES / f"{name}.jsonl").read_bytes().splitlines(keepends=True)


def transcript_of(name):
    transcript = driver_named(name.partition("-")[0]).transcript()
    return [entry for line in lines_of(name) for entry in transcript.feed(line)]


@pytest.fixture
def replay(new_reader):
    """Gives the Reader after a whole stream, and its Progress after each line."""

    def replay(name, **account_fields):
        reader, history = new_reader(name.partition("-")[0], **account_fields), []
        for line in lines_of(name):
            reader.feed(line)
            history.append(reader.poll())
        return reader, history

    return replay


def test_every_capture_is_tested():
    assert {path.stem for path in CAPTURES.iterdir()} == {*STREAMS, *APP_SERVER_REPLIES, ROLLOUT}


@pytest.mark.parametrize("name", STREAMS)
def test_a_stream_is_classified_rightly(replay, name):
    exit_status, expected = STREAMS[name]
    verdict = replay(name)[0].verdict(exit_status)

    assert (verdict.kind if isinstance(verdict, Fault) else type(verdict)) is expected
    assert verdict.summary if expected is Finished else verdict.detail


def test_only_overage_and_a_lost_network_stop_an_agent(replay):
    stopped = {name for name in STREAMS if any(each.fault for each in replay(name)[1])}

    assert stopped == {"claude-overage-in-use", "codex-connection-refused"}


def test_codex_is_given_a_moment_to_find_the_network(replay):
    _, history = replay("codex-connection-refused")

    assert [bool(each.fault) for each in history[2:5]] == [False, False, True]


@pytest.mark.parametrize(
    ("name", "resets_at"),
    [
        ("claude-429-five-hour-limit", 1798185127),
        ("claude-429-weekly-limit-mid-job", 1798477927),
        ("claude-overage-in-use", 1798185127),
    ],
)
def test_a_limit_has_its_reset(replay, name, resets_at):
    assert replay(name)[0].verdict(1).resets_at == resets_at


def test_readings_follow_the_stream_and_outlive_an_event_without_any(replay):
    _, history = replay("claude-utilization-changes")
    percents = dict.fromkeys(each.readings[0].percent for each in history if each.readings)

    assert list(percents) == [12, 12.6, 13, 90, 104]
    assert history[-1].readings[0].percent == 104


def test_a_window_that_is_not_reported_has_no_reading(replay):
    assert replay("claude-no-limit-headers")[1][-1].readings == ()
    [reading] = replay("claude-weekly-window-only")[1][-1].readings
    assert (reading.window, reading.percent) == (Window.WEEKLY, 34)


@pytest.mark.parametrize("name", ["claude-background-task", "claude-freeze-130s-during-bash"])
def test_a_result_is_not_final_while_a_background_command_runs(replay, name):
    *before, last = replay(name)[1]

    assert not any(each.answered for each in before)
    assert last.answered


def test_an_agent_kept_alive_by_a_background_command_has_finished_if_it_is_ended(new_reader):
    reader = new_reader("claude")
    for line in takewhile(
        lambda line: b"task_updated" not in line, lines_of("claude-background-task")
    ):
        reader.feed(line)

    assert reader.verdict(None) == Finished("Done.")


def test_an_agent_that_answered_has_finished_though_owl_had_to_end_it(replay):
    for name in ("claude-success-subscription", "codex-success"):
        assert replay(name)[0].verdict(None) == Finished("Done.")


def test_denials_are_named(replay):
    denials = replay("claude-permission-denied")[0].verdict(0).denials

    assert denials[0] == "Write: /job/home/out.txt"
    assert 'Bash: python3 -c "print(1)"' in denials


def test_claudes_own_total_replaces_the_estimate(replay):
    *_, estimated, total = replay("claude-success-subscription", daily_usd=5)[1]
    assert estimated.usd == pytest.approx(total.usd)

    # The first attempt at this response never showed in the stream, but was paid for.
    *_, estimated, total = replay("claude-freeze-60s-connection-dropped", daily_usd=5)[1]
    assert (estimated.usd, total.usd) == pytest.approx((0.0004, 0.0008))


def test_the_rollout_file_gives_readings_and_money(replay, tmp_path):
    day = tmp_path / "sessions/2026/12/25"
    day.mkdir(parents=True)
    rollout = day / "rollout-2026-12-25T05-55-18-01a2abc4-98bb-7560-9803-b52d2bb3b3aa.jsonl"
    shutil.copy(CAPTURES / f"{ROLLOUT}.jsonl", rollout)
    account = {"sign_in": SignIn.API_KEY, "usd_per_million_tokens": 1000}
    first, *_, last = replay("codex-success", env={"CODEX_HOME": str(tmp_path)}, **account)[1]

    assert [(each.percent, each.resets_at) for each in first.readings] == [
        (12.5, 1798185317),
        (34, 1798478117),
    ]
    assert first.usd == last.usd == pytest.approx(0.36)


@pytest.mark.parametrize("name", APP_SERVER_REPLIES)
def test_the_app_servers_reply_gives_readings(name):
    server = Invocation((shutil.which("cat"), str(CAPTURES / f"{name}.jsonl")), {})
    standing = ask_app_server(server, Account(id=1, name="work", driver="codex"), threading.Event())

    assert [reading.percent for reading in standing.readings] == APP_SERVER_REPLIES[name]


def test_claudes_transcript_reads_as_the_work_went():
    assert transcript_of("claude-success-subscription") == [
        Entry(EntryKind.NOTE, "Claude Code started with no sandbox, on claude-sonnet-5-6."),
        Entry(EntryKind.NOTE, "Read /job/wt/a.txt"),
        Entry(EntryKind.EDIT, "/job/wt/a.txt"),
        Entry(EntryKind.COMMAND, 'git add -A && git commit -m "Greet the owl"'),
        Entry(
            EntryKind.OUTPUT,
            "[job 955216b] Greet the owl\n 1 file changed, 1 insertion(+), 1 deletion(-)",
        ),
        Entry(EntryKind.MESSAGE, "Done."),
    ]


def test_codexs_transcript_reads_as_the_work_went():
    assert transcript_of("codex-commit-blocked-workspace-write") == [
        Entry(EntryKind.NOTE, "Codex started."),
        Entry(EntryKind.EDIT, "/job/wt/a.txt"),
        Entry(EntryKind.COMMAND, "exit 3"),
        Entry(EntryKind.ERROR, "Exit code 3"),
        Entry(EntryKind.MESSAGE, "Done."),
    ]


@pytest.mark.parametrize("name", ["claude-401-api-key", "codex-401"])
def test_a_transcript_notes_retries_and_tells_the_error_once(name):
    *notes, error = transcript_of(name)

    assert {entry.kind for entry in notes} == {EntryKind.NOTE}
    assert "401" in notes[-1].text
    assert error.kind is EntryKind.ERROR
