"""The queries about Jobs, their Runs and their history. Only the scheduler thread uses it."""

from collections.abc import Collection

from sqlalchemy import (
    JSON,
    ColumnElement,
    Table,
    bindparam,
    delete,
    func,
    insert,
    literal,
    or_,
    select,
    update,
)

from owl_desktop.core.errors import OwlError
from owl_desktop.core.history import Event, Spell, SpellKind
from owl_desktop.core.inspections.records import Inspection
from owl_desktop.core.jobs import FINISHED, Job, JobCause, JobState
from owl_desktop.core.review.records import Comment, Review
from owl_desktop.core.runs import Run
from owl_desktop.store.records import (
    INSERTS,
    LARGEST_ID,
    TABLES,
    UPDATES,
    CannotSave,
    Records,
    columns_of,
)
from owl_desktop.store.schema import (
    comments,
    history,
    inspections,
    jobs,
    notes,
    prompts,
    read_marks,
    receipts,
    reviews,
    runs,
    spells,
)

__all__ = ["CannotSave", "Store"]

_UPDATE_JOB = UPDATES[Job].where(jobs.c.state == bindparam("old_state"))
_SET_PROMPT = insert(prompts).prefix_with("OR REPLACE")
_PROMPT = select(prompts.c.text).where(prompts.c.job_id == bindparam("job"))
_NOTES = select(notes.c.text).where(notes.c.job_id == bindparam("job")).order_by(notes.c.id)
_OWN_NOTES = _NOTES.where(notes.c.source.is_(None))
_HOST_NOTES = _NOTES.add_columns(notes.c.source).where(notes.c.source.is_not(None))
_HISTORY = select(history).where(history.c.job_id == bindparam("job")).order_by(history.c.id)
_RUNS = select(runs).where(runs.c.job_id == bindparam("job")).order_by(runs.c.number)
_INSPECTIONS = (
    select(inspections).where(inspections.c.job_id == bindparam("job")).order_by(inspections.c.id)
)
_COMMENTS = select(comments).where(comments.c.job_id == bindparam("job")).order_by(comments.c.id)
_REVIEWS = select(reviews).where(reviews.c.job_id == bindparam("job")).order_by(reviews.c.id)
_RECEIPT = select(receipts.c.reply).where(receipts.c.request_id == bindparam("request"))

_RECEIPTS_KEPT = 100


class Store(Records):
    def save_job(self, job: Job, old_state: JobState) -> None:
        values = {**columns_of(job), "row_id": job.id, "old_state": old_state}
        if self._write(_UPDATE_JOB, values).rowcount != 1:
            raise OwlError(f"#{job.id} changed meanwhile, so nothing was done. Try again.")

    def find_jobs(
        self,
        states: Collection[JobState] = (),
        project_id: int | None = None,
        search: str = "",
        limit: int | None = None,
        causes: Collection[JobCause] = (),
    ) -> list[Job]:
        """Oldest first; with a limit, the most recently changed first."""
        query = select(jobs)
        if states:
            wanted = jobs.c.state.in_(states)
            # Most Jobs are done, so the newest are found sooner by their time than by their state.
            query = query.where(func.likely(wanted) if JobState.DONE in states else wanted)
        if causes:
            query = query.where(jobs.c.cause.in_(causes))
        if project_id is not None:
            query = query.where(jobs.c.project_id == project_id)
        if search:
            matches = or_(
                jobs.c.title.icontains(search, autoescape=True),
                prompts.c.text.icontains(search, autoescape=True),
                jobs.c.id == search.removeprefix("#"),
            )
            query = query.join(prompts).where(matches)
        if limit is None:
            return self._records(Job, query.order_by(jobs.c.id))
        newest_first = query.order_by(jobs.c.changed_at.desc(), jobs.c.id.desc())
        return self._records(Job, newest_first.limit(min(max(limit, 0), LARGEST_ID)))

    def jobs_changed_since(self, moment: float, state: JobState) -> list[Job]:
        query = select(jobs).where(jobs.c.changed_at >= moment, jobs.c.state == state)
        return self._records(Job, query.order_by(jobs.c.changed_at))

    def count_changed_since(self, moment: float, state: JobState) -> int:
        query = select(func.count()).where(jobs.c.changed_at >= moment, jobs.c.state == state)
        return self._connection.scalar(query) or 0

    def jobs_to_tidy(self, expire_before: float) -> list[Job]:
        """The finished Jobs that still have a worktree, or hidden refs past their time."""
        has_worktree = jobs.c.workspace["freed"].as_boolean().is_(False)
        is_old = ~jobs.c.expired & (jobs.c.changed_at < expire_before)
        finished = jobs.c.state.in_(FINISHED) & jobs.c.workspace.is_not(None)
        return self._records(Job, select(jobs).where(finished, has_worktree | is_old))

    def jobs_with_files(self, project_id: int, logs_since: float) -> list[Job]:
        may_have = ~jobs.c.expired | (jobs.c.changed_at >= logs_since)
        has_run = (jobs.c.project_id == project_id) & jobs.c.workspace.is_not(None)
        return self._records(Job, select(jobs).where(has_run, may_have))

    def finished_before(self, moment: float) -> set[int]:
        query = select(jobs.c.id).where(jobs.c.state.in_(FINISHED), jobs.c.changed_at < moment)
        return set(self._connection.scalars(query))

    def jobs_with_attachments(self, finished_after: float) -> list[Job]:
        is_kept = jobs.c.state.not_in(FINISHED) | (jobs.c.changed_at >= finished_after)
        has_some = func.json_array_length(jobs.c.attachments) > 0
        return self._records(Job, select(jobs).where(is_kept, has_some))

    def jobs_with_conversations(self) -> list[Job]:
        """Or with anything else that was handed over."""
        query = select(jobs).where(jobs.c.has_conversation | jobs.c.handover.is_not(None))
        return self._records(Job, query)

    def job_with_key(self, project_id: int, key: str) -> Job | None:
        query = select(jobs).where(jobs.c.project_id == project_id, jobs.c.key == key)
        return next(iter(self._records(Job, query)), None)

    def job_ids_by_key(self, project_id: int, keys: list[str]) -> dict[str, int]:
        """The keys go as one JSON value, since SQLite limits the number of parameters."""
        wanted = func.json_each(literal(keys, JSON)).table_valued("value")
        keyed = (jobs.c.project_id == project_id) & jobs.c.key.in_(select(wanted.c.value))
        return dict(self._connection.execute(select(jobs.c.key, jobs.c.id).where(keyed)).all())

    def is_built_on(self, job_id: int) -> bool:
        has_started = (jobs.c.last_run_number > 0) & (jobs.c.state != JobState.CANCELLED)
        children = select(jobs.c.id).where(jobs.c.parent_id == job_id, has_started)
        return self._connection.scalar(children.limit(1)) is not None

    def last_rank(self) -> int:
        return self._connection.scalar(select(func.max(jobs.c.rank))) or 0

    def prompt(self, job_id: int) -> str:
        return str(self._connection.scalar(_PROMPT, {"job": job_id}))

    def set_prompt(self, job_id: int, text: str) -> None:
        self._write(_SET_PROMPT, {"job_id": job_id, "text": text})

    def notes(self, job_id: int) -> tuple[str, ...]:
        return tuple(self._connection.scalars(_NOTES, {"job": job_id}))

    def own_notes(self, job_id: int) -> tuple[str, ...]:
        return tuple(self._connection.scalars(_OWN_NOTES, {"job": job_id}))

    def host_notes(self, job_id: int) -> dict[str, str]:
        """Those from its pull request, by their source."""
        rows = self._connection.execute(_HOST_NOTES, {"job": job_id})
        return {source: text for text, source in rows}

    def add_note(self, job_id: int, text: str, source: str | None = None) -> None:
        self._write(INSERTS[notes], {"job_id": job_id, "text": text, "source": source})

    def comments_of(self, job_id: int) -> list[Comment]:
        return self._records(Comment, _COMMENTS, job=job_id)

    def reviews_of(self, job_id: int) -> list[Review]:
        return self._records(Review, _REVIEWS, job=job_id)

    def send_drafts(self, review: Review) -> None:
        is_draft = (comments.c.job_id == review.job_id) & comments.c.review_id.is_(None)
        self._write(update(comments).where(is_draft).values(review_id=review.id))

    def read_marks(self, job_id: int) -> dict[str, str]:
        """The digest of each change that was marked as read, by its path."""
        query = select(read_marks.c.path, read_marks.c.digest).where(read_marks.c.job_id == job_id)
        return dict(self._connection.execute(query).all())

    def mark_read(self, job_id: int, path: str, digest: str | None) -> None:
        self._write(delete(read_marks).filter_by(job_id=job_id, path=path))
        if digest is not None:
            self._write(INSERTS[read_marks], {"job_id": job_id, "path": path, "digest": digest})

    def history(self, job_id: int) -> list[Event]:
        return self._records(Event, _HISTORY, job=job_id)

    def add_event(self, event: Event) -> None:
        self._write(INSERTS[history], columns_of(event))

    def runs_of(self, job_id: int) -> list[Run]:
        return self._records(Run, _RUNS, job=job_id)

    def open_runs(self) -> list[Run]:
        return self._records(Run, select(runs).where(runs.c.ended_at.is_(None)).order_by(runs.c.id))

    def runs_ended_since(self, moment: float) -> list[Run]:
        return self._records(Run, select(runs).where(runs.c.ended_at >= moment))

    def recent_runs(self, limit: int = 500) -> list[Run]:
        """Those that have ended, newest first."""
        ended = select(runs).where(runs.c.ended_at.is_not(None))
        return self._records(Run, ended.order_by(runs.c.ended_at.desc()).limit(limit))

    def inspections_of(self, job_id: int) -> list[Inspection]:
        return self._records(Inspection, _INSPECTIONS, job=job_id)

    def inspections_ended_since(self, moment: float) -> list[Inspection]:
        ended = select(inspections).where(inspections.c.ended_at >= moment)
        return self._records(Inspection, ended)

    def open_inspections(self) -> list[Inspection]:
        is_open = select(inspections).where(inspections.c.ended_at.is_(None))
        return self._records(Inspection, is_open.order_by(inspections.c.id))

    def recent_inspections(self, limit: int) -> list[Inspection]:
        """Those that have ended, newest first."""
        ended = select(inspections).where(inspections.c.ended_at.is_not(None))
        return self._records(Inspection, ended.order_by(inspections.c.ended_at.desc()).limit(limit))

    def unabridged(
        self, kind: type[Run | Inspection], after_id: int, limit: int
    ) -> list[Run | Inspection]:
        """Those of finished Jobs whose whole ending is still here, in order of their ids."""
        table = TABLES[kind]
        query = select(table).join(jobs, jobs.c.id == table.c.job_id)
        query = query.where(table.c.id > after_id, jobs.c.state.in_(FINISHED), _is_whole(table))
        ended = query.where(table.c.ended_at.is_not(None))
        return self._records(kind, ended.order_by(table.c.id).limit(limit))

    def unabridged_of_no_job(self, before: float, after_id: int, limit: int) -> list[Inspection]:
        """Rehearsals and the like that ended before that moment, in order of their ids."""
        row = inspections.c
        query = select(inspections).where(row.id > after_id, row.job_id.is_(None))
        query = query.where(row.ended_at < before, _is_whole(inspections))
        return self._records(Inspection, query.order_by(row.id).limit(limit))

    def begin_spell(self, kind: SpellKind, at: float) -> None:
        """Does nothing while one of that kind is open."""
        self._write(insert(spells).prefix_with("OR IGNORE"), {"kind": kind, "began_at": at})

    def end_spell(self, kind: SpellKind, at: float) -> None:
        is_open = (spells.c.kind == kind) & spells.c.ended_at.is_(None)
        self._write(update(spells).where(is_open).values(ended_at=at))

    def spells_since(self, moment: float) -> list[Spell]:
        reaches = spells.c.ended_at.is_(None) | (spells.c.ended_at >= moment)
        return self._records(Spell, select(spells).where(reaches).order_by(spells.c.began_at))

    def receipt(self, request_id: str) -> bytes | None:
        reply: bytes | None = self._connection.scalar(_RECEIPT, {"request": request_id})
        return reply

    def add_receipt(self, request_id: str, at: float, reply: bytes) -> None:
        self._write(INSERTS[receipts], {"request_id": request_id, "at": at, "reply": reply})

    def prune(self, receipts_before: float, spells_before: float) -> None:
        """The newest receipts stay, however old: a laptop may sleep before a client asks again."""
        newest = select(receipts.c.request_id).order_by(receipts.c.at.desc()).limit(_RECEIPTS_KEPT)
        is_spent = (receipts.c.at < receipts_before) & receipts.c.request_id.not_in(newest)
        self._write(delete(receipts).where(is_spent))
        self._write(delete(spells).where(spells.c.ended_at < spells_before))


def _is_whole(table: Table) -> ColumnElement[bool]:
    is_abridged: ColumnElement[bool] = table.c.ending["is_abridged"].as_boolean()
    return is_abridged.is_not(True)
