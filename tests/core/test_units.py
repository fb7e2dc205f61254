from datetime import time

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from owl_desktop.core import units
from owl_desktop.core.errors import OwlError
from owl_desktop.core.limits import MAX_DURATION_SECONDS
from tests.support.worlds import NOW, ZONE, at

seeded = settings(
    derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
spaces = st.sampled_from(["", " ", "  ", "\t", "\u00a0"])
letter_cases = st.sampled_from([str.lower, str.upper, str.title])
pieces = ["0", "1", "7", "99999999", ".", ",", "-", "%", " ", "e", "h", "m", "GB", "i", "nan", "٣"]
near_misses = st.lists(st.sampled_from(pieces), max_size=8).map("".join)


def parse_count(text, field=None):
    return units.parse_count(text, 1, 1000, field)


@pytest.mark.parametrize(
    ("parse", "spellings", "value"),
    [
        (units.parse_duration, ["10m", "10 min", " 10 Minutes ", "600s"], 600),
        (units.parse_duration, ["1h30m", "1 h 30 min", "1.5h", "90M"], 5400),
        (units.parse_duration, ["0", "0s"], 0),
        (units.parse_percent, ["80", "80%", " 80 % ", "80.0"], 80),
        (units.parse_money, ["12.5", "$12.50", "12.50 USD"], 12.5),
        (units.parse_size, ["2GB", "2 gb", "2G", "2000MB"], 2 * 10**9),
        (units.parse_size, ["512MiB", "0.5 GiB"], 2**29),
        (units.parse_job_id, ["7", "#7", " #7 "], 7),
        (units.parse_truth, ["true", "Yes", "ON", "1"], True),
        (units.parse_truth, ["false", "no", "Off", "0"], False),
        (units.parse_time_of_day, ["20:30", "8:30 pm", "20.30", "20h30", "20:30:00"], time(20, 30)),
        (units.parse_time_of_day, ["0", "24:00", "12am"], time(0)),
        (parse_count, ["1000", "1,000", " 1000\n"], 1000),
    ],
)
def test_what_people_type_is_read(parse, spellings, value):
    assert [parse(each) for each in spellings] == [value] * len(spellings)


@pytest.mark.parametrize(
    ("parse", "texts", "advice"),
    [
        (units.parse_duration, ["10", "", "-5m", "1h30", "5 moons", "1,5h", "1e3s"], "such as 30s"),
        (units.parse_duration, ["3651d"], "limit of 3650d"),
        (units.parse_percent, ["101", "-1", "nan", "80%%", "8,5"], "from 0 to 100"),
        (units.parse_money, ["-5", "5€", "1,50", "inf"], "US dollars"),
        (units.parse_size, ["2", "2XB", "-1GB"], "such as 500MB"),
        (units.parse_size, ["1001TB"], "limit of 1000TB"),
        (units.parse_job_id, ["seven", "-7", "7.0"], "7 or #7"),
        (units.parse_truth, ["maybe"], "true or false"),
        (units.parse_time_of_day, ["25:00", "8:60", "13pm", "24:01"], "such as 08:00"),
        (parse_count, ["0", "1001", "1.5", "1,5", "0,001", "٣"], "from 1 to 1,000"),
    ],
)
def test_anything_else_is_refused_with_what_would_be_right(parse, texts, advice):
    for text in texts:
        with pytest.raises(OwlError, match=advice) as error:
            parse(text, "the field")
        assert (error.value.field, f"“{text}”" in error.value.message) == ("the field", True)


def test_a_refusal_quotes_only_the_start_of_a_long_text():
    with pytest.raises(OwlError) as error:
        units.parse_duration("\x1b[2J" + "1m " * 50_000 + "!")
    assert error.value.message.startswith("“1m 1m")
    assert len(error.value.message) < 150


@seeded
@given(st.integers(0, MAX_DURATION_SECONDS))
def test_a_formatted_duration_reads_back_exactly(seconds):
    assert units.parse_duration(units.format_duration(seconds)) == seconds


@seeded
@given(st.tuples(*[st.integers(0, 999)] * 3), spaces, spaces, letter_cases)
def test_a_duration_is_the_sum_of_its_parts_however_it_is_spaced(parts, inner, outer, case):
    hours, minutes, seconds = parts
    text = f"{outer}{hours}{inner}h{outer}{minutes}{inner}min{outer}{seconds}{inner}seconds{outer}"
    assert units.parse_duration(case(text)) == 3600 * hours + 60 * minutes + seconds


@seeded
@given(st.integers(0, 10**15))
def test_a_formatted_size_reads_back_to_within_its_rounding(size):
    assert units.parse_size(units.format_size(size)) == pytest.approx(size, rel=0.005)


@seeded
@given(st.integers(0, 900), st.integers(1, 4), st.booleans(), spaces, letter_cases)
def test_a_size_counts_in_thousands_unless_its_unit_has_an_i(number, power, binary, space, case):
    text = f"{number}{space}{'kmgt'[power - 1]}{'i' * binary}b"
    assert units.parse_size(case(text)) == number * (1024 if binary else 1000) ** power


@seeded
@given(st.decimals(-200, 200, places=6), spaces, st.sampled_from(["", "%"]))
def test_a_percentage_is_read_if_it_is_from_0_to_100(number, space, sign):
    text = f"{number + 0:f}{space}{sign}"
    if 0 <= number <= 100:
        percent = units.parse_percent(text)
        assert percent == pytest.approx(float(number), abs=0.0051)
        assert units.parse_percent(f"{percent:g}%") == percent
    else:
        with pytest.raises(OwlError):
            units.parse_percent(text)


@pytest.mark.parametrize(
    ("parse", "most"),
    [
        (units.parse_duration, MAX_DURATION_SECONDS),
        (units.parse_size, 10**15),
        (units.parse_percent, 100),
    ],
)
@settings(seeded, max_examples=300)
@given(near_misses)
def test_any_text_gives_a_value_in_range_or_a_clear_error(parse, most, text):
    try:
        result = 0 <= parse(text) <= most
    except OwlError as error:
        result = "” is not " in error.message
    assert result


def test_a_duration_is_rounded_for_a_sentence():
    described = map(units.describe_duration, [5, 59.6, 2280, 3590, 5400, 3 * 86_400])
    assert list(described) == ["5 s", "1 min", "38 min", "1 h", "1 h 30 min", "3 days"]


def test_a_time_gets_its_day_only_when_it_needs_one():
    described = [units.describe_time(at("04:00", days), NOW, ZONE) for days in (0, 1, 9)]
    assert described == ["04:00", "Wed 04:00", "14 Jan 04:00"]


def test_a_past_time_gets_its_day_unless_that_is_today():
    morning = at("04:59")
    described = [
        units.describe_time(at(each), morning, ZONE) for each in ("16:59", "23:59", "00:00")
    ]
    assert described == ["Mon 16:59", "Mon 23:59", "00:00"]
