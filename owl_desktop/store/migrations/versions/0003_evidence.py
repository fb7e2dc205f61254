"""Gives each Job its findings, and says whether its Agent finished."""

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


def upgrade() -> None:
    op.add_column("jobs", sa.Column("findings", sa.JSON()))
    op.add_column(
        "jobs", sa.Column("unfinished", sa.Boolean(), nullable=False, server_default=sa.text("0"))
    )
    op.execute(_UNFINISHED)
    op.execute(_FAILED)
