"""No output, however strange or large, breaks a Reader or a transcript."""

import json
import tracemalloc
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from owl_desktop.agents.driver import Entry, EntryKind, Failed, Verdict
from owl_desktop.agents.registry import DRIVERS, driver_named
from owl_desktop.core.text import printable

NAMES = [driver.name for driver in DRIVERS]
CAPTURES = sorted((Path(__file__).parents[1] / "support/captures").iterdir())
USAGE = b'{"owl": "usage", "window": "weekly", "percent": 82, "resets_at": 1798185077, "usd": 1}'

texts = st.text(st.characters(exclude_categories=()) | st.sampled_from("\x1b[]m\x07\ud800/*"))
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.just(10**400) | st.floats() | texts,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(texts, inner, max_size=2),
    max_leaves=3,
)


def places_in(value):
    keys = value if isinstance(value, dict) else range(len(value)) if type(value) is list else ()
    for key in keys:
        yield value, key
        yield from places_in(value[key])


@st.composite
def damaged_streams(draw, driver):
    """A real stream in which values were swapped for others, lines cut and noise added."""
    paths = [path for path in CAPTURES if path.name.startswith(driver)]
    lines = draw(st.sampled_from(paths)).read_bytes().splitlines() if paths else [USAGE] * 3
    indexes = st.integers(0, len(lines) - 1)
    for index in draw(st.lists(indexes, max_size=6)):
        event = json.loads(lines[index])
        holder, key = draw(st.sampled_from(list(places_in(event))))
        holder[key] = draw(values)
        lines[index] = json.dumps(event).encode()
    for index in draw(st.lists(indexes, max_size=2)):
        lines[index] = lines[index][: draw(st.integers(0, 300))] + draw(st.binary())
    return lines


@pytest.mark.parametrize("driver", NAMES)
@settings(deadline=None, max_examples=100, database=None)
@given(data=st.data(), exit_status=st.none() | st.integers(-64, 255))
def test_a_damaged_stream_gives_what_can_be_stored_and_shown(new_reader, driver, data, exit_status):
    reader, transcript = new_reader(driver, daily_usd=1), driver_named(driver).transcript()
    for line in data.draw(damaged_streams(driver)):
        reader.feed(line)
        assert all(entry.text == printable(entry.text) != "" for entry in transcript.feed(line))
    progress, verdict = reader.poll(), reader.verdict(exit_status)

    assert isinstance(verdict, Verdict)
    assert progress.usd >= 0
    for record in (progress, verdict):
        assert msgspec.json.decode(msgspec.json.encode(record), type=type(record)) == record


@pytest.mark.parametrize("driver", NAMES)
@pytest.mark.parametrize(
    "line",
    [b'{"owl":' * 100_000, b'{"owl":' + b"9" * 10_000 + b"}", b"\xff\x00" * 2_000_000],
    ids=["nested", "long number", "not text"],
)
def test_an_extreme_line_is_cut(new_reader, driver, line):
    reader = new_reader(driver)
    reader.feed(line)
    [entry] = driver_named(driver).transcript().feed(line)

    assert "characters left out" in entry.text
    assert len(entry.text) < 9_000
    assert len(reader.verdict(1).detail) < 1_000


@pytest.mark.parametrize("driver", NAMES)
def test_memory_does_not_grow_with_the_stream(new_reader, driver):
    reader = new_reader(driver)
    tracemalloc.start()
    try:
        for number in range(3_000):
            text = f"{number} {'x' * 2000}"
            denial = {"tool_name": "Bash", "tool_input": {"command": text}}
            reader.feed(f"tools::router: error=rejected {text}".encode())
            reader.feed(json.dumps({"type": "assistant", "message": {"id": text}}).encode())
            reader.feed(json.dumps({"type": "result", "permission_denials": [denial]}).encode())
        kept_bytes, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()

    assert kept_bytes < 200_000


@pytest.mark.parametrize("driver", NAMES)
def test_standard_error_is_shown_without_escapes_and_explains_an_exit(new_reader, driver):
    line = b"\x1b]0;title\x07\x1b[31merror:\x1b[0m unknown option\r\n"
    reader = new_reader(driver)
    reader.feed(line)
    verdict = reader.verdict(2)

    assert driver_named(driver).transcript().feed(line) == [
        Entry(EntryKind.OUTPUT, "error: unknown option")
    ]
    assert isinstance(verdict, Failed)
    assert verdict.detail.endswith("exited with status 2.\nerror: unknown option")
