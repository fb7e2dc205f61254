import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from owl_desktop.cli.terminal.fitting import shorten, wrap
from owl_desktop.cli.terminal.hints import hint
from owl_desktop.cli.terminal.output import laid_out
from tests.support.cli import ASKS

LONG = "Replace the retry loop in the uploader, and make its tests pass on slow machines as well"
WIDE = "ログイン画面のテストを直す " * 6
HOSTILE = "[red]<img src=x>[/red] $(date) \x1b[2J\x1b]0;title\x07\x9b1m\u202eend"
VIEWS = (
    *("status", "report", "queue list", "jobs list", "jobs show 1", "jobs show 2", "logs 1"),
    *("jobs diff 1 --stat", "account list", "project list", "project show api", "config list"),
    *("rule list", "routine list"),
)
PROSE = st.text("ab 語é-", max_size=200)


def without_styles(text):
    return re.sub(r"\x1b\[[0-9;]*m", "", text)


def fill(owl, title, does):
    for job_id in (owl.add(title, does=does), owl.add(title, does=ASKS)):
        owl("start", job_id, "--wait", status=None)
    owl.add(title), owl.add(WIDE), owl.add(title, "--manual")
    owl("rule", "add", "-p", "api", "--when", "done", "--queue-run", title)
    owl("routine", "add", "deps", "-p", "api", "--cron", "@daily", "--prompt", title)


def test_every_view_fits_the_terminal_and_a_pipe_gets_whole_lines(owl):
    fill(owl, LONG, "echo new > new.txt")

    for columns in (60, 80, 160):
        for view in VIEWS:
            lines = without_styles(owl(*view.split(), columns=columns).out).splitlines()
            assert [line for line in lines if cell_len(line) > columns] == [], (view, columns)
    assert LONG in owl("queue", "list").out


@pytest.mark.parametrize("columns", [60, 160])
def test_the_queue_gives_each_reason_whole_at_any_width(owl, columns):
    reason = owl.job(owl.add("Short"))["reason"]["text"]

    assert reason in " ".join(without_styles(owl("queue", "list", columns=columns).out).split())


def test_only_a_capable_terminal_gets_colour_and_no_color_turns_it_off(owl, monkeypatch):
    assert "\x1b[" in owl("status", columns=80).out
    assert "\x1b" not in owl("status").out
    with monkeypatch.context() as changed:
        changed.setenv("TERM", "dumb")
        assert "\x1b" not in owl("status", columns=80).out
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in owl("status", columns=80).out
    assert "\x1b" not in owl("jobs", "show", 9, columns=80, status=1).err


def test_escapes_and_markup_from_users_and_agents_stay_text(owl, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    fill(owl, HOSTILE, f"printf '%s\\n' '{HOSTILE}' | tee new.txt")

    for view in (*VIEWS, "jobs diff 1", "logs 1 --raw", "jobs show 1 --json", "logs 1 --json"):
        assert not re.search("[\x1b\x07\x9b\u202e]", owl(*view.split(), columns=200).out), view
    assert "[red]<img src=x>[/red] $(date)" in owl("status", columns=200).out
    assert "\x1b" not in owl("focus", HOSTILE, columns=200, status=1).err
    assert owl.job(1)["prompt"].startswith(HOSTILE)


def test_a_diff_spells_out_the_characters_that_could_hide_code(owl):
    owl("start", owl.add("Hide", does="echo 'admin\u202e \x1b[8mhidden' > new.txt"), "--wait")

    assert "+admin<U+202E> <U+001B>[8mhidden\n" in owl("jobs", "diff", 1).out


def test_a_title_that_looks_like_a_flag_is_a_title(owl):
    owl("add", "-p", "api", "--", "--force")

    assert owl.job(1)["title"] == "--force"


def test_long_work_shows_progress_only_on_a_terminal(owl):
    assert "Running the setup and the checks" in owl("project", "try", "api", columns=80).err
    assert owl("project", "try", "api").err == ""


def test_a_suggested_command_is_not_broken_across_lines():
    advice = hint("It has no checks, so add one", "project", "set", "api", "--check", "make")

    def lines(width, indent=0):
        laid = laid_out(advice, width, indent)
        return ["".join(getattr(part, "text", part) for part in line) for line in laid]

    assert lines(40) == ["It has no checks, so add one:", "owl project set api --check make"]
    assert lines(20, indent=4)[-1] == "owl project set api --check make"
    assert lines(None) == ["It has no checks, so add one: owl project set api --check make"]


@given(PROSE, st.integers(2, 40))
def test_wrapping_fits_and_loses_nothing(text, width):
    lines = wrap(text, width)

    assert all(cell_len(line) <= width for line in lines)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")


@given(PROSE, st.integers(1, 40))
def test_shortening_fits_and_shows_that_it_cut(text, width):
    short = shorten(text, width)

    assert cell_len(short) <= width
    assert short == text or (short.endswith("…") and text.startswith(short[:-1]))
