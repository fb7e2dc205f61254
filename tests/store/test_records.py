import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from sqlalchemy.exc import IntegrityError

from owl_desktop.core.accounts import Account, AccountStatus
from owl_desktop.core.automation import Routine, Rule
from owl_desktop.core.errors import OwlError
from owl_desktop.core.history import Spell, SpellKind
from owl_desktop.core.jobs import Job, JobState
from owl_desktop.core.projects import Project, ProjectStatus
from owl_desktop.core.runs import Cause, Ending, Run
from owl_desktop.core.world import Mode
from owl_desktop.store.database import open_database
from owl_desktop.store.store import CannotSave, Store
from tests.store.sample import ACCOUNT, JOB, PROJECT, RUN, THEN, opened
from tests.support.strategies import quickly, values_of

ENDED = replace(RUN, ended_at=THEN, ending=Ending(Cause.PASSED))
RULE = Rule(id=0, project_id=1, when=JobState.DONE, prompt="Tidy up")

# What the constraints leave no choice about.
FIXED = {
    Account: {"removed": True},
    Project: {"account_id": 1, "removed": True},
    Job: {"project_id": 1, "account_id": 1, "parent_id": 1, "ttl": 2, "ttl_granted": 3},
    Run: {"job_id": 1, "project_id": 1, "account_id": 1},
    Rule: {"project_id": 1},
    Routine: {"project_id": 1, "last_job_id": 1},
}


class UndoError(Exception):
    pass


def add(store, *records):
    with store.transaction():
        return [store.add(record) for record in records]


@pytest.mark.parametrize("kind", FIXED)
@quickly
@given(data=st.data())
def test_any_record_comes_back_as_it_was_stored(store, kind, data):
    record = replace(data.draw(values_of(kind)), **FIXED[kind])
    if kind is Run:
        record = replace(record, ended_at=record.ending and THEN)

    def store_and_read():
        with store.transaction():
            stored = store.add(record)
            assert store.get(kind, stored.id) == replace(record, id=stored.id)
            raise UndoError

    with pytest.raises(UndoError):
        store_and_read()


@quickly
@given(values_of(AccountStatus), values_of(ProjectStatus), values_of(Mode), values_of(str))
def test_statuses_the_mode_and_prompts_come_back_as_stored(store, account, project, mode, prompt):
    with store.transaction():
        store.save_status(1, account)
        store.save_status(1, project)
        store.set_singleton("mode", mode)
        store.set_prompt(1, prompt)
    assert store.statuses(Account, AccountStatus) == {1: account}
    assert store.statuses(Project, ProjectStatus) == {1: project}
    assert (store.singleton("mode", Mode), store.prompt(1)) == (mode, prompt)


@pytest.mark.parametrize(
    ("records", "complaint"),
    [
        ([RUN, replace(RUN, number=2)], "UNIQUE.*runs.job_id\n"),
        ([ENDED, ENDED], "UNIQUE.*runs.number"),
        ([replace(RUN, ended_at=THEN)], "ck_runs_ending"),
        ([replace(RUN, job_id=9)], "FOREIGN KEY"),
        ([replace(JOB, parent_id=9)], "FOREIGN KEY"),
        ([replace(JOB, state="lost")], "ck_jobs_state"),
        ([replace(JOB, ttl=11)], "ck_jobs_ttl"),
        ([replace(JOB, ttl=0)], "ck_jobs_a_run_is_left"),
        ([replace(JOB, key="k")] * 2, "UNIQUE.*jobs.key"),
        ([ACCOUNT], "UNIQUE.*accounts.name"),
        ([PROJECT], "UNIQUE.*projects.name"),
    ],
)
def test_the_database_refuses_what_the_rules_forbid_and_keeps_none_of_it(store, records, complaint):
    with pytest.raises(IntegrityError, match=complaint):
        add(store, RULE, *records)
    assert (store.all(Rule), store.all(Run), list(store.all(Job))) == ({}, {}, [1])


def test_a_job_may_have_an_open_run_beside_those_that_ended(store):
    _, open_run = add(store, ENDED, replace(RUN, number=2))
    assert store.open_runs() == [open_run]


def test_a_job_is_saved_only_over_the_state_that_was_read(store):
    with pytest.raises(OwlError, match="#1 changed meanwhile"), store.transaction():
        store.save_job(replace(JOB, id=1, state=JobState.DONE), old_state=JobState.REVIEW)
    assert store.get(Job, 1).state is JobState.PENDING


def test_an_id_is_never_used_again(store):
    (first,) = add(store, RULE)
    store.delete(first)
    assert add(store, RULE)[0].id == first.id + 1


@pytest.mark.parametrize("row_id", [0, -1, 2, 2**64])
def test_an_id_that_no_row_has_finds_nothing(store, row_id):
    assert store.get(Job, row_id) is None


def test_a_spell_that_is_begun_twice_keeps_its_first_start(store):
    store.begin_spell(SpellKind.PAUSED, 1)
    store.begin_spell(SpellKind.PAUSED, 2)
    store.end_spell(SpellKind.PAUSED, 3)
    assert store.spells_since(0) == [Spell(SpellKind.PAUSED, 1, 3)]


def test_a_search_takes_wildcards_as_text(store):
    for job in add(store, replace(JOB, title="100% sure"), replace(JOB, title="100 more")):
        store.set_prompt(job.id, "a prompt")
    assert [job.title for job in store.find_jobs(search="100%")] == ["100% sure"]
    assert [job.id for job in store.find_jobs(search="#3")] == [3]


def test_a_commit_waits_for_the_disk(database):
    with open_database(database) as connection:
        assert connection.exec_driver_sql("PRAGMA synchronous").scalar() == 2  # FULL


def test_a_change_that_does_not_fit_is_undone_whole_and_the_next_is_saved(database):
    def change(prompt):
        with store.transaction():
            store.add_note(1, "New")
            store.set_prompt(1, prompt)

    with open_database(database) as connection:
        store = Store(connection)
        connection.exec_driver_sql("PRAGMA max_page_count = 1")  # as many as it has
        with pytest.raises(CannotSave, match=r"disk is full\. Nothing was changed"):
            change("x" * 500_000)
        change("Short")
    with opened(database) as store:
        assert (store.own_notes(1), store.prompt(1)) == (("A note", "New"), "Short")


@pytest.mark.parametrize(("old_before", "first_kept"), [(20, 20), (1000, 50)])
def test_only_old_receipts_go_and_never_the_newest_hundred(store, old_before, first_kept):
    with store.transaction():
        for number in range(150):
            store.add_receipt(str(number), number, b"{}")
        store.prune(receipts_before=old_before, spells_before=0)
    assert [n for n in range(150) if store.receipt(str(n))] == list(range(first_kept, 150))
