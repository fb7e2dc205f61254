"""`owl simulate` and `owl forecast`, with the app closed."""

import re
import time

import click
import pytest

from tests.support.owl_process import Owl

SCENARIO = """
slots = 1

[[job]]
name = "a"
duration = 2
attempts = ["error"]
retries = 1
delay = 1

[[job]]
name = "b"
duration = 2
"""


def nine_hours_on():
    return f"{(time.localtime().tm_hour + 9) % 24}:00"


@pytest.fixture
def queued(bare):
    bare("config", "set", "min_free_disk", "0")
    bare("account", "add", "work", "--driver", "command", "--command", "true")
    bare.add_project("api", "--account", "work")
    for title in ("First", "Second", "Third"):
        bare.add(title)


def test_the_real_command_prints_a_files_timeline_as_json(tmp_path):
    (tmp_path / "night.toml").write_text(SCENARIO)
    assert Owl(tmp_path / "owl").json("simulate", tmp_path / "night.toml") == {
        "timeline": {"a": "RRwqRRC", "b": "qqRRCCC"},
        "stopped": "finished",
    }
    assert not (tmp_path / "owl").exists()


def test_the_timeline_comes_with_a_ruler_a_legend_and_the_events(bare):
    said = bare("simulate", "-", stdin=SCENARIO).out
    assert "   0    5\na  RRwqRRC\nb  qqRRCCC\n" in said
    assert "q  ready, no slot" in said
    assert "   4  b completes.\n      a starts attempt 2.\n" in said
    assert said.endswith("Finished at tick 6: 2 completed.\n")


def test_every_listed_scenario_plays_and_only_the_hang_reaches_the_limit(bare):
    names = [each["name"] for each in bare.json("simulate")]
    stops = {name: bare.json("simulate", name.upper())["stopped"] for name in names}
    assert stops == {**dict.fromkeys(names, "finished"), "hang": "limit"}


def test_a_terminal_gets_colours_and_a_timeline_folded_to_its_width(bare):
    said = bare("simulate", "hang", columns=50).out
    lines = click.unstyle(said).splitlines()
    assert click.style("q" * 40, "yellow") in said
    assert max(map(len, lines)) <= 50
    assert "".join(line.split()[1] for line in lines if line.startswith("stuck  ")) == "R" * 120


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("retrys", "no scenario or file named “retrys”. Did you mean “retries”?"),
        ("gone.toml", "Cannot read gone.toml: No such file"),
        (".", "Cannot read .: Is a directory"),
        ("-", "Standard input: job 2 (“b”): cancel: “-1” is not a whole number"),
    ],
)
def test_a_scenario_that_cannot_be_played_is_refused(bare, source, message):
    assert message in bare("simulate", source, status=1, stdin=f"{SCENARIO}cancel = -1").err


def test_a_jobs_name_cannot_act_on_the_terminal_or_shift_its_row(bare):
    said = bare("simulate", "-", stdin=SCENARIO.replace('"a"', r'"日本\u001b[2J"')).out
    assert "\n日本  RRwqRRC\nb     qqRRCCC\n" in said
    assert "\x1b" not in said


def test_an_empty_queue_has_nothing_to_forecast(bare):
    assert bare("forecast").out == "Nothing is queued, so there is nothing to forecast.\n"


def test_the_forecast_has_a_lane_the_runs_and_why_the_rest_will_not_finish(bare, queued):
    bare("config", "set", "review_limit", "2")
    said = click.unstyle(
        bare("forecast", "--from", "now", "--until", nine_hours_on(), columns=60).out
    )
    assert max(map(len, said.splitlines())) <= 60
    assert re.search(r"^work  ·*█+░+$", said, re.MULTILINE)
    for words in ("about 2 of 3 Jobs", "open it before you leave", "#2 Second", "#3  api has 2"):
        assert words in said


def test_the_forecast_as_json(bare, queued):
    night = bare.json("forecast", "--from", "now", "--until", nine_hours_on())
    assert [each["job"]["id"] for each in night["finishing"]] == [1, 2, 3]
    assert [(lane["account"], len(lane["runs"])) for lane in night["lanes"]] == [("work", 3)]
    assert re.fullmatch(r"[\d-]+T\d\d:00:00([+-]\d\d:\d\d|Z)", night["back_at"])


def test_a_bad_time_is_refused_by_its_option(bare):
    assert "--from: “dusk” is not a time of day" in bare("forecast", "--from", "dusk", status=1).err
