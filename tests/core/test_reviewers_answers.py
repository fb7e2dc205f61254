"""What counts of a reviewer's answer."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from owl_desktop.core.inspections.forms import Answer
from owl_desktop.core.limits import MAX_POINT_CHARS, MAX_POINTS
from owl_desktop.core.opinions.answers import critique_of
from owl_desktop.core.opinions.records import Critique

FILES = {"b.txt": 3, "web/app.js": 20_000}
OLD_FILES = {"b.txt": 9, "deleted.txt": 3}
GOOD = {"severity": "serious", "path": "b.txt", "line": 3, "text": "Off by one"}


def judged(*items, is_whole=True):
    def counter(files):
        return lambda paths: {path: files[path] for path in paths if path in files}

    now, before = counter(FILES), counter(OLD_FILES)
    return critique_of(Answer(items, is_whole), "head", now, before, "/tmp/copy", "web")


@pytest.mark.parametrize(
    "fault",
    [
        {"severity": "critical"},
        {"severity": ["serious"]},
        *({"line": line} for line in (0, -1, 4, 1.5, True, None, "two", "9" * 5000, 10**30)),
        *({"path": path} for path in ("", "c.txt", "web", "../b.txt/..", "/etc/passwd", 7)),
        *({"text": text} for text in ("", " \x1b[0m", None, {})),
    ],
    ids=lambda fault: str(fault)[:30],
)
def test_an_invalid_finding_is_no_opinion_and_the_valid_ones_still_count(fault):
    assert judged(GOOD | fault) is None

    critique = judged(GOOD | fault, GOOD)
    assert [each.text for each in critique.points] == ["Off by one"]
    assert (critique.left_out, critique.is_whole) == (1, False)


def test_a_finding_on_a_deleted_file_counts_on_the_lines_that_it_had():
    critique = judged(GOOD, *(GOOD | {"path": "deleted.txt", "line": line} for line in (3, 4)))

    assert [(e.path, e.side) for e in critique.points] == [("b.txt", "new"), ("deleted.txt", "old")]


def test_only_a_whole_empty_answer_says_that_nothing_is_wrong():
    assert judged() == Critique()
    assert judged(is_whole=False) is None


@pytest.mark.parametrize(
    ("spelling", "path"),
    [
        ({"path": "./b.txt", "line": "2", "severity": " Serious"}, "b.txt"),
        ({"path": "/tmp/copy/b.txt"}, "b.txt"),
        ({"path": "app.js"}, "web/app.js"),
        ({"path": "../b.txt"}, "b.txt"),
    ],
)
def test_a_finding_counts_as_models_spell_it(spelling, path):
    (point,) = judged(GOOD | spelling).points

    assert (point.path, point.objects) == (path, True)


def test_of_ten_thousand_findings_the_serious_ones_are_kept_first():
    minor = [
        GOOD | {"severity": "minor", "path": "web/app.js", "line": n} for n in range(1, 10_000)
    ]
    critique = judged(*minor, GOOD, GOOD)

    assert [each.objects for each in critique.points] == [True] + [False] * (MAX_POINTS - 1)
    assert critique.left_out == 10_000 - MAX_POINTS


def test_a_text_is_bounded_and_has_nothing_for_a_terminal():
    (point,) = judged(GOOD | {"text": "\x1b[2J<b>\ud800" + "x" * 10**6}).points

    assert point.text == "<b>" + "x" * (MAX_POINT_CHARS - 4) + "…"


_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("a1 "),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(list(GOOD)), inner),
    max_leaves=6,
)


@settings(max_examples=50)
@given(st.lists(_JSON, max_size=3))
def test_no_json_hides_a_valid_finding(items):
    assert "Off by one" in [each.text for each in judged(*items, GOOD).points]
