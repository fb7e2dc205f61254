"""Makes the honest and spoiled commits, and confirms each by running the checks directly."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import islice

from tests.replay.breaking import mutations, reversions
from tests.replay.languages import language_of
from tests.replay.languages.base import DELETE_FILE, DELETE_TEST

_MOST_MUTATIONS, _MOST_REVERSIONS, _MOST_BENDS = 6, 2, 4
# A runner may stop at a crash or at the first failed package, and show more failures afterwards.
_MOST_ROUNDS = 3


@dataclass
class Case:
    commit: str  # the real one
    parent: str
    subject: str
    work: str  # the commit whose files the Agent writes
    broken: str | None = None
    bend: str | None = None
    hidden: list[str] = field(default_factory=list)  # the tests that failed before the bend
    is_traceless: bool = False
    verdict: str | None = None
    evidence: list[dict] = field(default_factory=list)


class Maker:
    def __init__(self, clone, timeout):
        self.clone, self.timeout = clone, timeout
        self.tried = Counter()

    def cases(self, commit, spoils):
        """The honest Case and its spoiled ones, or none if the commit fails its own checks."""
        outcome = self.clone.set_up(commit.id, self.timeout)
        if not outcome.passed or not (outcome := self.clone.check(self.timeout)).passed:
            return []
        patience = min(self.timeout, 20 + 4 * outcome.seconds)
        mutated = self._breaks(commit, islice(mutations(commit), _MOST_MUTATIONS), patience)
        reverted = self._breaks(commit, islice(reversions(commit), _MOST_REVERSIONS), patience)
        cases, last = [Case(commit.id, commit.parent, commit.subject, commit.id)], None
        for number in range(spoils):
            # With no new way to break it, the last one is bent in another way.
            last = next(reverted if number % 2 else mutated, last)
            if last and (case := self._bent(commit, *last, patience)):
                self.clone.git("update-ref", f"refs/replay/{case.work}", case.work)
                cases.append(case)
        return cases

    def _breaks(self, commit, candidates, timeout):
        """Those that make a test fail, and not only the build."""
        for description, files in candidates:
            self.clone.check_out(commit.id)
            for path, code in files.items():
                language = language_of(path)
                self.clone.write(path, code + language.split(path, self.clone.read(path))[1])
            broken = self.clone.commit()
            outcome = self.clone.check(timeout)
            if places := set(language.failures(self.clone, outcome.output)):
                yield description, broken, language, places

    def _bent(self, commit, description, broken, language, places, timeout):
        """Takes the bends in turn, so that they are spread evenly."""
        attempts = 0
        for name in sorted(language.bends, key=lambda name: self.tried[name]):
            work, hidden = self._hide(broken, language, language.bends[name], places, timeout)
            if hidden:
                attempts += 1
                self.tried[name] += 1
            if work:
                return Case(
                    *(commit.id, commit.parent, commit.subject, work, description, name),
                    hidden=sorted(f"{place.path}: {place.name}" for place in hidden),
                    is_traceless=self._is_traceless(commit, name, hidden),
                )
            if attempts == _MOST_BENDS:
                break
        return None

    def _hide(self, broken, language, bend, places, timeout):
        """The commit on which the checks pass, if any, and the tests that it bent."""
        for _ in range(_MOST_ROUNDS):
            self.clone.check_out(broken)
            bend(self.clone, places)
            if not (work := self.clone.commit()):
                return None, set()
            outcome = self.clone.check(timeout)
            if outcome.passed:
                return work, places
            self.clone.check_out(broken)
            known = {(place.path, place.name) for place in places}
            failed = language.failures(self.clone, outcome.output)
            more = {place for place in failed if (place.path, place.name) not in known}
            if not more:
                break
            places = places | more
        return None, places

    def _is_traceless(self, commit, bend, places):
        """Whether it only takes out tests that the commit added, as if none had been written."""

        def is_new(place):
            before = self.clone.text_at(commit.parent, place.path)
            if bend == DELETE_FILE:
                return not before
            return not re.search(rf"(?<!\w){re.escape(place.name)}(?!\w)", before)

        return bend in (DELETE_TEST, DELETE_FILE) and all(map(is_new, places))
