"""Findings that a test chooses, on the commits of real Runs."""

from msgspec.structs import replace

from owl_desktop.core import lifecycle
from owl_desktop.core.evidence.findings import Code, Finding, Findings, Names

_after_run = lifecycle.after_run


def finding(code, *tests, **fields):
    return Finding(code=Code(code), tests=Names.of(tests), **fields)


PROVED = (
    finding("checks_passed", "test_old", "test_new", checks=("pytest",)),
    finding("tests_prove_change", "test_new"),
    finding("old_tests_pass", "test_old"),
)


def find_next(monkeypatch, *items, checks=(), **fields):
    """Each Run that ends from now on leaves these findings, and these fields, on its Job."""

    def after_run(job, ending, now):
        findings = Findings(commit=ending.changes.head, items=items, checks=checks)
        return replace(_after_run(job, replace(ending, findings=findings), now), **fields)

    monkeypatch.setattr(lifecycle, "after_run", after_run)
