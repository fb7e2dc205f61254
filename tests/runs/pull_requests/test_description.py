"""A pull request's description, as a CommonMark parser reads it."""

from urllib.parse import parse_qs, urlsplit

import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace

from owl_desktop.core.evidence.findings import Code, Finding
from owl_desktop.core.work import StepResult
from owl_desktop.git.hosts import pull_request_page, site_of
from owl_desktop.runs.pull_requests.description import describe
from tests.support.findings import PROVED, finding

HOSTILE = "@team #12 ``` <img src=x> [a](https://example.invalid) `` @team\n# @team"


@pytest.fixture
def described(bench):
    work = bench.finished().work
    return lambda **fields: describe(replace(work, **fields), work.changes)


def prose(markdown):
    """What is shown outside code, where a host would look for mentions."""
    blocks = MarkdownIt().parse(markdown)
    inline = [each for block in blocks for each in block.children or ()]
    assert not [each for each in blocks + inline if each.type.startswith(("html", "link", "image"))]
    return " ".join(each.content for each in inline if each.type == "text")


def failed(command, output):
    return StepResult(command=command, passed=False, output=output, seconds=1)


def test_it_gives_the_summary_the_verdict_and_the_evidence(described):
    summary = "Use `List<T>`:\n\n```java\nList<T> a;\n```"
    assert described(summary=summary, checks=(), findings=PROVED).splitlines() == [
        *summary.splitlines(),
        "",
        "## Owl's verdict: ready",
        "",
        "- **Good:** 1 check passed, with 2 tests",
        "- **Good:** 1 test passes only with the change: `` test_new ``",
        "- **Good:** 1 old test passes on the new code",
    ]


@pytest.mark.parametrize("summary", ["Done.", "<!--", "So <details>", "```\nopen", "~~~"])
def test_names_stay_text_and_no_summary_hides_the_verdict(described, summary):
    findings = (finding("old_tests_fail", HOSTILE), finding("hook_refused", output=HOSTILE))
    text = described(summary=summary, findings=findings, checks=(failed(HOSTILE, HOSTILE),))
    assert "Owl's verdict: caution" in prose(text)
    assert not {"@", "#"} & set(prose(text))


def test_a_long_one_fits_the_host_and_its_address_and_stays_text(described):
    names = [f"{n} {'@team é ' * 100}" for n in range(300)]
    checks = tuple(failed("make", "@team\n" * 9000) for _ in range(50))
    findings = tuple(finding(code, *names) for code in Code)
    text = described(summary="Done.", findings=findings, checks=checks)
    site = site_of("git@example.invalid:a/b")
    page = pull_request_page(site, "x", site, "main", "Title", text)
    assert len(text) < 65_536
    for body in (text, parse_qs(urlsplit(page).query)["body"][0]):
        assert "Owl's verdict: failed" in prose(body)
        assert "@" not in prose(body)
    assert "verdict: ready" in prose(described(summary="long " * 50_000, findings=PROVED))


def test_another_jobs_number_is_no_reference_to_an_issue(described):
    text = described(findings=(Finding(code=Code.PASSES_TOGETHER, jobs=(7,)),), checks=())
    assert "#7" in text
    assert "#" not in prose(text)
