"""The tables. A column has the name of the record's field that it holds.

The fields of an Account, a Project or an Inspection that have no column are in `options`, so a new
one needs no migration.
"""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import (
    JSON,
    Boolean,
    CheckConstraint,
    Column,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    text,
)

from owl_desktop.core.jobs import JobState

# Constraints need names, or rebuilding a table in a migration drops them.
metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ck": "ck_%(table_name)s_%(constraint_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)

_JSON = JSON(none_as_null=True)


def _required(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, nullable=False)


def _reference(name: str, table: str, *, nullable: bool = False) -> Column[int]:
    return Column(name, Integer, ForeignKey(f"{table}.id"), nullable=nullable)


def _table(name: str, *parts: Any) -> Table:
    """Ids are never used again: branches, folders and secrets are named after them."""
    key = Column("id", Integer, primary_key=True)
    return Table(name, metadata, key, *parts, sqlite_autoincrement=True)


def _one_of(column: str, values: Iterable[str]) -> CheckConstraint:
    quoted = ", ".join(f"'{value}'" for value in values)
    return CheckConstraint(f"{column} IN ({quoted})", name=column)


accounts = _table(
    "accounts",
    _required("name", Text),
    _required("driver", Text),
    _required("sign_in", Text),
    Column("program", Text),
    Column("command", Text),
    _required("env", _JSON),
    _required("five_hour_ceiling", Float),
    _required("weekly_ceiling", Float),
    Column("daily_usd", Float),
    Column("usd_per_million_tokens", Float),
    _required("max_parallel", Integer),
    Column("focus_project_id", Integer),
    _required("removed", Boolean),
    Column("status", _JSON),
    Column("options", _JSON),
    Index("one_account_a_name", "name", unique=True, sqlite_where=text("NOT removed")),
)

projects = _table(
    "projects",
    _required("name", Text),
    _required("path", Text),
    _reference("account_id", "accounts"),
    _required("base", Text),
    _required("checks", _JSON),
    _required("setup", _JSON),
    _required("copy", _JSON),
    _required("env", _JSON),
    _required("sandbox", _JSON),
    _required("max_parallel", Integer),
    _required("delivery", Text),
    _required("removed", Boolean),
    Column("status", _JSON),
    Column("options", _JSON),
    Index("one_project_a_name", "name", unique=True, sqlite_where=text("NOT removed")),
)

jobs = _table(
    "jobs",
    _required("title", Text),
    _reference("project_id", "projects"),
    _reference("account_id", "accounts"),
    _required("rank", Integer),
    _required("state", Text),
    _required("ttl", Integer),
    _required("ttl_granted", Integer),
    _required("manual", Boolean),
    _required("policy", _JSON),
    Column("model", Text),
    Column("effort", Text),
    Column("base", Text),
    _required("needs_plan", Boolean),
    _reference("parent_id", "jobs", nullable=True),
    _required("waits_for_parent", Boolean),
    Column("key", Text),
    Column("origin", _JSON),
    _required("failures", Integer),
    _required("ready_at", Float),
    _required("resume_at_checks", Boolean),
    _required("detail", Text),
    Column("state_before_drop", Text),
    Column("workspace", _JSON),
    Column("changes", _JSON),
    _required("checks_passed", Integer),
    _required("expired", Boolean),
    _required("added_at", Float),
    _required("changed_at", Float),
    Column("last_run_number", Integer, nullable=False, server_default=text("0")),
    Column("cause", Text),
    Column("findings", _JSON),
    Column("unfinished", Boolean, nullable=False, server_default=text("0")),
    Column("red_base", _JSON),
    Column("rehearsed", _JSON),
    Column("landed", _JSON),
    Column("reopened_at", Text),
    Column("questions", _JSON),
    Column("drafts", Integer, nullable=False, server_default=text("0")),
    Column("attachments", _JSON, nullable=False, server_default="[]"),
    Column("wants_review", Boolean, nullable=False, server_default=text("1")),
    Column("opinion", _JSON),
    Column("mend", Text),
    Column("has_conversation", Boolean, nullable=False, server_default=text("0")),
    Column("handover", _JSON),
    _one_of("state", JobState),
    CheckConstraint("ttl BETWEEN 0 AND ttl_granted", name="ttl"),
    CheckConstraint("ttl > 0 OR state NOT IN ('pending', 'active')", name="a_run_is_left"),
    UniqueConstraint("project_id", "key"),
    Index(None, "state"),
    Index(None, "changed_at"),
)

# Apart from `jobs`, so that a change of state never rewrites a large prompt.
prompts = Table(
    "prompts",
    metadata,
    Column("job_id", Integer, ForeignKey("jobs.id"), primary_key=True),
    _required("text", Text),
)

notes = _table(
    "notes",
    _reference("job_id", "jobs"),
    _required("text", Text),
    Column("source", Text),  # of one from a pull request; the user's own have none
    Index(None, "job_id"),
)

reviews = _table(
    "reviews",
    _reference("job_id", "jobs"),
    _required("fork", Text),
    _required("head", Text),
    _required("run_number", Integer),
    _required("at", Float),
    Index(None, "job_id"),
)

comments = _table(
    "comments",
    _reference("job_id", "jobs"),
    _required("path", Text),
    _required("side", Text),
    _required("first", Integer),
    _required("last", Integer),
    _required("code", Text),
    _required("commit", Text),
    _required("text", Text),
    _reference("review_id", "reviews", nullable=True),
    Index(None, "job_id"),
)

read_marks = Table(
    "read_marks",
    metadata,
    Column("job_id", Integer, ForeignKey("jobs.id"), primary_key=True),
    Column("path", Text, primary_key=True),
    _required("digest", Text),
)

history = _table(
    "history",
    _reference("job_id", "jobs"),
    _required("at", Float),
    _required("state", Text),
    _required("text", Text),
    Index(None, "job_id"),
)

runs = _table(
    "runs",
    _reference("job_id", "jobs"),
    _reference("project_id", "projects"),
    _reference("account_id", "accounts"),
    _required("number", Integer),
    _required("launch", Text),
    _required("started_at", Float),
    Column("ahead_of", Integer),
    _required("phase", Text),
    Column("freeze", _JSON),
    _required("frozen_seconds", Float),
    Column("stopping", Text),
    Column("processes", _JSON),
    _required("usd", Float),
    _required("five_hour_percent", Float),
    _required("weekly_percent", Float),
    Column("ended_at", Float),
    Column("ending", _JSON),
    Column("stages", _JSON, nullable=False, server_default="[]"),
    Column("given", _JSON, nullable=False, server_default="[]"),
    Column("conversation", _JSON),
    CheckConstraint("(ended_at IS NULL) = (ending IS NULL)", name="ending"),
    UniqueConstraint("job_id", "number"),
    Index("one_open_run_a_job", "job_id", unique=True, sqlite_where=text("ended_at IS NULL")),
    Index(None, "ended_at"),
)

# An id is in this table or in `runs`, never in both.
inspections = _table(
    "inspections",
    _required("goal", _JSON),
    _required("waiting", Boolean),
    _reference("job_id", "jobs", nullable=True),
    _reference("project_id", "projects"),
    _required("launch", Text),
    _required("started_at", Float),
    Column("ended_at", Float),
    Column("ending", _JSON),
    Column("options", _JSON),
    CheckConstraint("(ended_at IS NULL) = (ending IS NULL)", name="ending"),
    Index(
        "one_open_inspection_a_job", "job_id", unique=True, sqlite_where=text("ended_at IS NULL")
    ),
    Index(None, "job_id"),
    Index(None, "ended_at"),
)

rules = _table(
    "rules",
    _reference("project_id", "projects"),
    _required("when", Text),
    _required("prompt", Text),
)

routines = _table(
    "routines",
    _required("name", Text),
    _reference("project_id", "projects"),
    _required("cron", Text),
    _required("prompt", Text),
    _required("due_at", Float),
    _reference("last_job_id", "jobs", nullable=True),
    UniqueConstraint("name"),
)

# Stretches of time in which Owl could not work.
spells = _table(
    "spells",
    _required("kind", Text),
    _required("began_at", Float),
    Column("ended_at", Float),
    Index("one_open_spell_a_kind", "kind", unique=True, sqlite_where=text("ended_at IS NULL")),
)

# The replies to recent commands, so that one sent twice is carried out once.
receipts = Table(
    "receipts",
    metadata,
    Column("request_id", Text, primary_key=True),
    _required("at", Float),
    _required("reply", LargeBinary),
)

# Values of which there is only one, such as the Mode.
singletons = Table(
    "singletons", metadata, Column("name", Text, primary_key=True), _required("value", _JSON)
)
