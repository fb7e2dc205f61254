"""Gives each Job its findings and whether its Agent finished, and adds Inspections and reviews."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_LAST_ENDING = """(
    SELECT ending FROM runs WHERE runs.job_id = jobs.id AND ending IS NOT NULL
    ORDER BY runs.number DESC LIMIT 1
)"""
_LAST_CAUSE = f"json_extract({_LAST_ENDING}, '$.cause')"

_UNFINISHED = f"""
UPDATE jobs SET unfinished = 1
WHERE {_LAST_CAUSE} NOT IN ('passed', 'no_changes', 'check_failed', 'base_fails')
    AND NOT coalesce(json_extract({_LAST_ENDING}, '$.resume_at_checks'), 0)
"""
_FAILED = f"""
UPDATE jobs SET findings = json_object(
    'commit', json_extract(changes, '$.head'),
    'items', json_array(json_object('code', 'checks_failed')),
    'checks', json((SELECT checks FROM projects WHERE projects.id = jobs.project_id))
)
WHERE changes IS NOT NULL AND {_LAST_CAUSE} IN ('check_failed', 'base_fails')
"""
_RED_BASE = f"""
UPDATE jobs SET red_base = json_object('tried', json_array(json_extract(changes, '$.fork')))
WHERE changes IS NOT NULL AND {_LAST_CAUSE} = 'base_fails'
"""


def upgrade() -> None:
    op.add_column("jobs", sa.Column("findings", sa.JSON()))
    op.add_column(
        "jobs", sa.Column("unfinished", sa.Boolean(), nullable=False, server_default=sa.text("0"))
    )
    op.execute(_UNFINISHED)
    op.execute(_FAILED)
    op.add_column("jobs", sa.Column("red_base", sa.JSON()))
    op.execute(_RED_BASE)
    op.add_column("jobs", sa.Column("rehearsed", sa.JSON()))
    op.add_column("jobs", sa.Column("landed", sa.JSON()))
    op.add_column("jobs", sa.Column("reopened_at", sa.Text()))
    op.add_column("notes", sa.Column("source", sa.Text()))
    op.add_column(
        "jobs", sa.Column("drafts", sa.Integer(), nullable=False, server_default=sa.text("0"))
    )
    _add_inspections()
    _add_reviews()


def _add_reviews() -> None:
    op.create_table(
        "reviews",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("job_id", sa.Integer(), nullable=False),
        sa.Column("fork", sa.Text(), nullable=False),
        sa.Column("head", sa.Text(), nullable=False),
        sa.Column("run_number", sa.Integer(), nullable=False),
        sa.Column("at", sa.Float(), nullable=False),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"], name=op.f("fk_reviews_job_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_reviews")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_reviews_job_id"), "reviews", ["job_id"])
    op.create_table(
        "comments",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("job_id", sa.Integer(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("side", sa.Text(), nullable=False),
        sa.Column("first", sa.Integer(), nullable=False),
        sa.Column("last", sa.Integer(), nullable=False),
        sa.Column("code", sa.Text(), nullable=False),
        sa.Column("commit", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("review_id", sa.Integer()),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"], name=op.f("fk_comments_job_id")),
        sa.ForeignKeyConstraint(["review_id"], ["reviews.id"], name=op.f("fk_comments_review_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_comments")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_comments_job_id"), "comments", ["job_id"])
    op.create_table(
        "read_marks",
        sa.Column("job_id", sa.Integer(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"], name=op.f("fk_read_marks_job_id")),
        sa.PrimaryKeyConstraint("job_id", "path", name=op.f("pk_read_marks")),
    )


def _add_inspections() -> None:
    op.create_table(
        "inspections",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("goal", sa.JSON(), nullable=False),
        sa.Column("waiting", sa.Boolean(), nullable=False),
        sa.Column("job_id", sa.Integer()),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("launch", sa.Text(), nullable=False),
        sa.Column("started_at", sa.Float(), nullable=False),
        sa.Column("ended_at", sa.Float()),
        sa.Column("ending", sa.JSON()),
        sa.Column("options", sa.JSON()),
        sa.CheckConstraint(
            "(ended_at IS NULL) = (ending IS NULL)", name=op.f("ck_inspections_ending")
        ),
        sa.ForeignKeyConstraint(["job_id"], ["jobs.id"], name=op.f("fk_inspections_job_id")),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name=op.f("fk_inspections_project_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_inspections")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_inspections_job_id"), "inspections", ["job_id"])
    op.create_index(op.f("ix_inspections_ended_at"), "inspections", ["ended_at"])
    is_open = sa.text("ended_at IS NULL")
    op.create_index(
        "one_open_inspection_a_job", "inspections", ["job_id"], unique=True, sqlite_where=is_open
    )
