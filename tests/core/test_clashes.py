from hypothesis import given
from hypothesis import strategies as st

from owl_desktop.core.evidence.findings import Code, Finding
from owl_desktop.core.landing.clashes import Sorter

TEN = list(range(1, 11))


class Trials:
    """A set in `failing` or `conflicting` does so wherever all its Jobs are merged."""

    def __init__(self, failing=(), conflicting=()):
        self.failing, self.conflicting, self.passes = failing, conflicting, set()

    def conflicts(self, jobs):
        return ["file"] * any(each <= set(jobs) for each in self.conflicting)

    def new_failure(self, jobs):
        assert not self.conflicts(jobs)
        self.passes.add(tuple(jobs))
        fails = any(each <= set(jobs) for each in self.failing)
        return Finding(code=Code.FAILS_TOGETHER) if fails else None

    def files_of(self, job):
        return ["file"]


def sort_out(trials, parents=None):
    sorter = Sorter(trials, parents or {})
    sorter.add(TEN)
    return sorter.merged, {job: (each.code, each.jobs) for job, each in sorter.aside.items()}


def test_with_no_clash_there_is_one_pass():
    assert sort_out(trials := Trials()) == (TEN, {})
    assert len(trials.passes) == 1


def test_the_later_job_of_each_clash_is_set_aside_and_names_the_other():
    merged, aside = sort_out(trials := Trials([{3, 8}], [{2, 5}]))

    assert aside == {5: (Code.CONFLICTS, (2,)), 8: (Code.FAILS_TOGETHER, (3,))}
    assert merged == [1, 2, 3, 4, 6, 7, 9, 10]
    assert len(trials.passes) <= 9


def test_a_clash_with_the_base_names_no_job_and_holds_back_its_children():
    _, aside = sort_out(Trials([{4}], [{6}]), {7: 4})

    assert aside == {
        4: (Code.FAILS_TOGETHER, ()),
        6: (Code.CONFLICTS, ()),
        7: (Code.WAITS_FOR_JOB, (4,)),
    }


def test_a_conflict_with_a_job_that_is_set_aside_is_none():
    assert sort_out(Trials([{1, 2}], [{2, 3}]))[1].keys() == {2}


_SETS = st.lists(st.sets(st.sampled_from(TEN), min_size=1, max_size=3), max_size=4)


@given(_SETS, _SETS, st.dictionaries(st.integers(6, 10), st.integers(1, 5), max_size=3))
def test_what_is_merged_was_checked_and_nothing_is_set_aside_in_vain(failing, conflicting, parents):
    merged, aside = sort_out(trials := Trials(failing, conflicting), parents)

    assert not merged or tuple(merged) in trials.passes
    assert not any(each <= set(merged) for each in failing + conflicting)
    assert sorted([*merged, *aside]) == TEN
    for job in aside:
        with_it = {job, *(each for each in merged if each < job)}
        is_orphan = job in parents and parents[job] not in merged
        assert is_orphan or any(each <= with_it for each in failing + conflicting)
