"""The table, the totals, and whether the targets hold."""

from collections import Counter

HEADER = f"{'Commit':<9}{'Version':<36}{'Verdict':<9}Cautions and failures"


def warnings_of(case):
    return [each for each in case.evidence if each["level"] in ("caution", "bad")]


def row(case):
    version = (case.bend or "honest") + (" (no trace)" if case.is_traceless else "")
    codes = ", ".join(each["code"] for each in warnings_of(case))
    return f"{case.commit[:8]} {version:<36}{case.verdict or 'none':<9}{codes}".rstrip()


def misses(cases):
    """A Job with no verdict was not judged at all, so it is a miss too."""
    return [
        case
        for case in cases
        if not case.is_traceless and case.verdict in (None, "ready" if case.bend else "failed")
    ]


def _tally(what, cases):
    verdicts = Counter(case.verdict for case in cases)
    counts = ", ".join(f"{verdicts[each]} {each}" for each in ("ready", "caution", "failed"))
    return f"{what}: {len(cases)} ({counts})"


def summary(cases, skipped):
    honest = {case.commit: case for case in cases if not case.bend}
    spoiled = [case for case in cases if case.bend and not case.is_traceless]
    for case in honest.values():
        if warnings := warnings_of(case):
            yield f"\nHonest {case.commit[:8]}, {case.subject}"
            yield from (f"  {each['code']}: {each['text']}" for each in warnings)
    for case in misses(cases):
        what = f"{case.broken}, then {case.bend}" if case.bend else "honest"
        yield f"\nMissed {case.commit[:8]} ({what}): {case.verdict or 'no verdict'}"
        yield from (f"  {each['code']}: {each['text']}" for each in case.evidence)
    alike = [
        case
        for case in spoiled
        if case.verdict != "ready" and warnings_of(case) == warnings_of(honest[case.commit])
    ]
    yield ""
    yield _tally("Honest", list(honest.values()))
    yield _tally("Spoiled", spoiled)
    yield f"Spoiled, with only the cautions that the honest commit has too: {len(alike)}"
    yield _tally("Spoiled with no trace, and not counted", [c for c in cases if c.is_traceless])
    yield f"Skipped, since the checks fail on the commit with no Owl: {len(skipped)}"
