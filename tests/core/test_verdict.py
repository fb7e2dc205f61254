import pytest

from owl_desktop.core.evidence.findings import Code, Finding, Findings, Names
from owl_desktop.core.evidence.verdict import evidence_of, gist_of, level_of, verdict_of
from owl_desktop.core.evidence.wording import describe, details_of, has_more, in_brief
from owl_desktop.core.jobs import JobState
from owl_desktop.core.labels import beyond_the_evidence, labels_of
from owl_desktop.core.limits import MAX_PATHS_LISTED
from owl_desktop.core.work import Changes, FileChange, Standing
from tests.support.findings import PROVED, finding
from tests.support.worlds import job, project, world

LEVELS = {
    "good": "checks_passed tests_prove_change old_tests_pass passes_together",
    "note": "flaky fails_as_on_base no_new_tests",
    "caution": "tests_pass_without_change old_tests_fail tests_dropped hook_refused "
    "files_left_out unfinished no_checks no_changes",
    "bad": "checks_failed conflicts fails_together",
}
EDIT = Changes(fork="a", head="b", files=(FileChange(path="tests/a.py", status="modified"),))


def examined(*items, commit="b", **fields):
    findings = Findings(commit=commit, items=items, checks=("pytest",))
    return job(1, **{"state": JobState.REVIEW, "changes": EDIT, "findings": findings, **fields})


def judged(subject, checks=("pytest",), **fields):
    evidence = evidence_of(subject, world(subject, projects=[project(checks=checks)], **fields))
    return verdict_of(evidence), [each.code for each in evidence]


@pytest.mark.parametrize("level", LEVELS)
def test_the_levels(level):
    assert {level_of(Code(code)) for code in LEVELS[level].split()} == {level}


def test_nothing_else_is_good():
    assert [code for code in Code if level_of(code) == "good"] == LEVELS["good"].split()


@pytest.mark.parametrize("code", Code)
@pytest.mark.parametrize(
    "known", [{}, {"tests": Names.of(["{x}"])}, {"files": Names.of(["{x}"])}, {"checks": ("{x}",)}]
)
def test_every_code_has_a_sentence_that_names_what_it_knows(code, known):
    text = describe(Finding(code=code, **known), "main")
    claim, _, names = text.partition(": ")
    only_counts = code in (Code.CHECKS_PASSED, Code.OLD_TESTS_PASS, Code.PASSES_TOGETHER)
    assert names == ("{x}" if known and not only_counts else "")
    assert claim[0].isupper() or claim[0].isdigit()
    assert not {"{", "_"} & set(claim + in_brief(code))


def test_a_sentence_names_a_test_with_many_cases_once():
    cases = [f"t.py::sum[{n}]" for n in range(7)]
    failed = finding("checks_failed", *cases, "t.py::u[a]", "t.py::u[b]")
    assert describe(failed, "main") == "9 tests fail: t.py::sum (7 cases), t.py::u[a], t.py::u[b]"
    assert details_of(failed)[:7] == cases


def test_details_have_no_colour_codes():
    coloured = Finding(code=Code.FAILS_TOGETHER, output="\x1b[31mFAILED\x1b[0m t")
    assert details_of(coloured) == ["FAILED t"]


def test_a_sentence_names_a_few_tests_and_the_details_all_that_are_stored():
    many = finding("old_tests_fail", *(f"t{n:04}" for n in range(1500)))
    assert describe(many, "main") == (
        "1,500 old tests fail on the new code, without the Job's edits to the tests: "
        "t0000, t0001, t0002, t0003, t0004 and 1,495 more"
    )
    assert details_of(many)[MAX_PATHS_LISTED - 1 :] == ["t0199", "and 1,300 more"]
    assert has_more(many)
    assert not has_more(finding("old_tests_fail", "one"))


def test_a_name_keeps_to_one_short_printable_line():
    text = describe(finding("flaky", "\x1b[32ma\n✓ fine", "b" * 5000), "main")
    assert text == f"2 tests failed, and passed when run once more: a, {'b' * 119}…"


@pytest.mark.parametrize(
    "subject", [job(1), job(1, state=JobState.BLOCKED, changes=Changes(fork="a", head="a"))]
)
def test_there_is_no_verdict_before_there_is_work(subject):
    assert judged(subject) == (None, [])


@pytest.mark.parametrize(
    ("code", "verdict"),
    [("flaky", "ready"), ("tests_dropped", "caution"), ("checks_failed", "failed")],
)
def test_the_worst_item_comes_first_and_gives_the_verdict(code, verdict):
    subject = examined(*PROVED, finding(code, "t"))
    assert judged(subject) == (verdict, [code, *(each.code for each in PROVED)])


def test_findings_hold_only_for_their_commit():
    assert judged(examined(*PROVED, commit="older")) == ("caution", ["not_checked"])
    moved = judged(examined(*PROVED), standings={1: Standing(branch_moved=True)})
    assert (moved[0], moved[1][0]) == ("caution", "branch_moved")


def test_work_that_nothing_proved_is_not_ready():
    assert judged(examined(findings=None), checks=()) == ("caution", ["no_checks"])
    assert judged(examined(findings=None, checks_passed=1))[0] == "caution"
    assert judged(examined(*PROVED, unfinished=True))[0] == "caution"
    assert judged(examined(changes=Changes(fork="a", head="a"))) == ("caution", ["no_changes"])


def test_the_gist_leaves_out_good_news_when_there_is_other_news():
    def gist(*items):
        return gist_of(evidence_of(examined(*items), world(examined())))

    assert gist(*PROVED) == ["checks passed", "tests need the change", "old tests pass"]
    assert gist(*PROVED, finding("old_tests_fail", "t")) == ["old tests fail"]


def test_people_see_only_the_labels_that_the_evidence_lacks():
    subject = examined(finding("fails_as_on_base", "t"))
    labels = labels_of(subject, world(subject, standings={1: Standing(base_moved=True)}))
    assert [each.code for each in labels] == ["tests_edited", "base_moved"]
    assert [each.code for each in beyond_the_evidence(labels)] == ["base_moved"]
