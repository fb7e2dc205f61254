import pytest

from owl_desktop.core.limits import MAX_REPORT_BYTES, MAX_TEST_ID_CHARS
from owl_desktop.runs.evidence.runners import outcomes

REPORT = """<testsuites><testcase name="top"/><testsuite name="suite">
    <testcase classname="Café" name="same"/>
    <testcase classname="Café" name="same"><failure/></testcase>
    <testcase name="errs"><error/></testcase>
    <testcase file="a.rb" classname="A" name="two&#10;lines"><skipped/></testcase>
    <testsuite name="inner"><testcase classname="B" name="off" status="notrun"/></testsuite>
</testsuite></testsuites>"""
TESTS = {
    "top": "passed",
    "Café::same": "passed",
    "Café::same #2": "failed",
    "suite::errs": "failed",
    "a.rb::A::two\\nlines": "skipped",
    "B::off": "skipped",
}
WRITE = "mkdir -p out/deep; cp *.in out/deep"
GLOBS = ["out/**/*.in"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_report_that_the_check_writes_is_read(checkout, encoding):
    checkout.write({"a.in": REPORT.encode(encoding)})
    assert checkout.check(WRITE, GLOBS) == TESTS
    assert not checkout.is_partial


def test_a_report_from_before_the_check_is_read_only_if_written_again(checkout):
    checkout.write({"a.in": REPORT})
    checkout.run(f"{WRITE}; touch -t 200001010000 out/deep/a.in")
    assert checkout.check("true", GLOBS) is None
    assert checkout.check(WRITE, GLOBS) == TESTS


@pytest.mark.parametrize(
    "broken",
    [
        "",
        REPORT[:-20],
        "<html/>",
        '<?xml version="1.0" encoding="unknown"?><testsuite/>',
        '<!DOCTYPE a [<!ENTITY b "c">]><testsuite><testcase name="&b;"/></testsuite>',
    ],
    ids=range(5),
)
def test_a_broken_report_adds_nothing_and_makes_the_rest_partial(checkout, broken):
    checkout.write({"a.in": broken, "b.in": REPORT})
    assert checkout.check(WRITE, GLOBS) == TESTS
    assert checkout.is_partial


def test_only_plain_files_of_a_limited_size_within_the_checkout_are_read(checkout):
    (checkout.outside / "elsewhere").write_text(REPORT)
    checkout.write({"large": REPORT + " " * MAX_REPORT_BYTES})
    command = "mkfifo a.xml; ln -s ../elsewhere b.xml; ln -s c.xml c.xml; mv large d.xml"
    assert checkout.check(command, ["*.xml", "a**b"]) is None


def test_too_many_tests_are_partial(checkout, monkeypatch):
    monkeypatch.setattr(outcomes, "MAX_REPORTED_TESTS", 2)
    checkout.write({"a.in": REPORT})
    assert len(checkout.check(WRITE, GLOBS)) == 2
    assert checkout.is_partial


def test_long_ids_are_shortened_and_stay_distinct(checkout):
    cases = "".join(f'<testcase name="{"x" * 900}{end}"/>' for end in "ab")
    checkout.write({"a.in": f"<testsuite>{cases}</testsuite>"})
    assert [len(test) for test in checkout.check(WRITE, GLOBS)] == [MAX_TEST_ID_CHARS] * 2
