"""Transactions, and records in and out of their tables. Only the scheduler thread uses it."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

import msgspec
from msgspec.structs import fields, replace
from sqlalchemy import (
    Connection,
    Executable,
    Select,
    Table,
    bindparam,
    delete,
    insert,
    select,
    text,
    update,
)
from sqlalchemy.exc import DBAPIError, OperationalError

from owl_desktop.core.accounts import Account, AccountStatus
from owl_desktop.core.automation import Routine, Rule
from owl_desktop.core.errors import OwlError
from owl_desktop.core.inspections.records import Inspection
from owl_desktop.core.jobs import Job
from owl_desktop.core.projects import Project, ProjectStatus
from owl_desktop.core.record import Record
from owl_desktop.core.review.records import Comment, Review
from owl_desktop.core.runs import Ending, Execution, Run
from owl_desktop.store import schema
from owl_desktop.store.schema import (
    comments,
    inspections,
    jobs,
    reviews,
    runs,
)
from owl_desktop.store.soundness import damaged, means_damage

_T = TypeVar("_T")
_Row = TypeVar("_Row", Account, Project, Job, Run, Inspection, Rule, Routine, Comment, Review)

TABLES: dict[type[Record], Table] = {
    Account: schema.accounts,
    Project: schema.projects,
    Job: jobs,
    Run: runs,
    Inspection: inspections,
    Rule: schema.rules,
    Routine: schema.routines,
    Comment: comments,
    Review: reviews,
}
_OPTIONS = {
    kind: [name for name in kind.__struct_fields__ if name not in table.c]
    for kind, table in TABLES.items()
    if "options" in table.c
}
_ENDING_DEFAULTS = [(each.name, each.default) for each in fields(Ending)]
# Building a statement takes longer than running it, so those of every command are built once.
INSERTS = {table: insert(table) for table in schema.metadata.tables.values()}
UPDATES = {
    kind: update(table).where(table.c.id == bindparam("row_id")) for kind, table in TABLES.items()
}
_NEXT_EXECUTION_ID = text(
    "SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence WHERE name IN ('runs', 'inspections')"
)

_LEAST_PAGES_TO_FREE = 1000
LARGEST_ID = 2**63 - 1


class CannotSave(OwlError):
    """The disk is full, or failing. The transaction was rolled back."""


def columns_of(record: Record) -> dict[str, Any]:
    columns: dict[str, Any] = msgspec.to_builtins(record)
    columns.pop("id", None)
    if (names := _OPTIONS.get(type(record))) is not None:
        columns["options"] = {name: columns.pop(name) for name in names}
    if (ending := columns.get("ending")) and ending["is_abridged"]:
        # These stay for good, and defaults would be a fifth of each.
        columns["ending"] = {k: v for k, v in ending.items() if (k, v) not in _ENDING_DEFAULTS}
    return columns


def _fields(row: dict[str, Any]) -> dict[str, Any]:
    options = row.pop("options", None)
    return {**options, **row} if options else row


class Records:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._path = str(connection.engine.url.database)
        self.writes = 0

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """It begins with its first statement, so one that runs none costs nothing."""
        try:
            yield
            self._connection.commit()
        except BaseException as error:
            self._connection.rollback()
            if isinstance(error, DBAPIError) and means_damage(error.orig):
                raise damaged(self._path, error.orig) from error
            if isinstance(error, OperationalError):
                message = f"Owl could not save the change: {error.orig}. Nothing was changed."
                raise CannotSave(message) from error
            raise

    def _write(self, statement: Executable, values: Any = None) -> Any:
        self.writes += 1
        return self._connection.execute(statement, values)

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        """SQLite has no checksums, so damage within a value shows only here."""
        try:
            yield
        except (msgspec.DecodeError, UnicodeDecodeError, TypeError) as error:
            raise damaged(self._path, f"a row cannot be read: {error}") from error

    def _records(self, kind: type[_T], query: Select[Any], **values: object) -> list[_T]:
        rows = self._connection.execute(query, values)
        names = [str(name) for name in rows.keys()]  # noqa: SIM118 (it is no dict)
        with self._decoding():
            return [
                msgspec.convert(_fields(dict(zip(names, row, strict=True))), kind) for row in rows
            ]

    def outside_changes(self) -> int:
        """A number that changes when another connection has written."""
        return int(self._connection.exec_driver_sql("PRAGMA data_version").scalar_one())

    def all(self, kind: type[_Row]) -> dict[int, _Row]:
        table = TABLES[kind]
        return {each.id: each for each in self._records(kind, select(table).order_by(table.c.id))}

    def get(self, kind: type[_Row], row_id: int) -> _Row | None:
        if not 0 < row_id <= LARGEST_ID:
            return None
        table = TABLES[kind]
        return next(iter(self._records(kind, select(table).where(table.c.id == row_id))), None)

    def add(self, record: _Row) -> _Row:
        """Returns the record with the id that it was given."""
        columns = columns_of(record)
        if isinstance(record, Run | Inspection):  # a plan knows both by their id alone
            columns["id"] = self._connection.scalar(_NEXT_EXECUTION_ID)
        result = self._write(INSERTS[TABLES[type(record)]], columns)
        return replace(record, id=result.inserted_primary_key[0])

    def save(self, record: Account | Project | Execution | Routine | Comment) -> None:
        self._write(UPDATES[type(record)], {**columns_of(record), "row_id": record.id})

    def delete(self, record: Rule | Routine | Comment) -> None:
        table = TABLES[type(record)]
        self._write(delete(table).where(table.c.id == record.id))

    def statuses(self, kind: type[Account | Project], status: type[_T]) -> dict[int, _T]:
        table = TABLES[kind]
        rows = self._connection.execute(select(table.c.id, table.c.status))
        with self._decoding():
            return {row_id: msgspec.convert(value or {}, status) for row_id, value in rows}

    def save_status(self, row_id: int, status: AccountStatus | ProjectStatus) -> None:
        statement = UPDATES[Account if isinstance(status, AccountStatus) else Project]
        self._write(statement, {"status": msgspec.to_builtins(status), "row_id": row_id})

    def is_mostly_unused(self) -> bool:
        free, pages = (
            self._connection.exec_driver_sql(f"PRAGMA {name}").scalar_one()
            for name in ("freelist_count", "page_count")
        )
        return bool(free > max(_LEAST_PAGES_TO_FREE, pages // 3))

    def compact(self) -> None:
        """Gives unused pages back to the disk, if there is room to. Call it between steps."""
        cursor = self._connection.connection.cursor()
        with suppress(sqlite3.OperationalError):
            cursor.execute("VACUUM")
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def singleton(self, name: str, kind: type[_T]) -> _T:
        query = select(schema.singletons.c.value).where(schema.singletons.c.name == name)
        with self._decoding():
            return msgspec.convert(self._connection.scalar(query) or {}, kind)

    def set_singleton(self, name: str, value: Record | Mapping[str, str]) -> None:
        row = {"name": name, "value": msgspec.to_builtins(value)}
        self._write(insert(schema.singletons).prefix_with("OR REPLACE"), row)
