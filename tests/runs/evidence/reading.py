"""Reads what a Run found."""

from owl_desktop.core.evidence.verdict import Level, level_of


def found(ending):
    """The tests or files that each finding names, by its code."""
    return {
        each.code.value: [name.rpartition("::")[2] for name in (each.tests or each.files).first]
        for each in ending.findings.items
    }


def doubts(ending):
    """The codes that keep a Job from being ready."""
    doubting = (Level.CAUTION, Level.BAD)
    return {each.code.value for each in ending.findings.items if level_of(each.code) in doubting}
