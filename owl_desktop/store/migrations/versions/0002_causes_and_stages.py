"""Gives each Job a code for its cause and a count of its Runs, and each Run its stages."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_LAST_RUN = "FROM runs WHERE runs.job_id = jobs.id ORDER BY runs.number DESC LIMIT 1"

# The patterns are the sentences that format 0001 stored. An Agent may have written the same words
# in a question, so the last Run's own sentence is tried before that of a dropped parent.
_CAUSES = f"""
UPDATE jobs SET cause = CASE
    WHEN state = 'done' THEN CASE
        WHEN detail = 'You merged it yourself.' THEN 'merged_by_hand'
        WHEN detail GLOB 'Merged *' OR detail GLOB '* has this work already.'
            OR detail GLOB 'There was nothing to merge into *' THEN 'merged'
        WHEN detail GLOB 'Opened a pull request for *' OR detail GLOB 'Pushed *' THEN 'pr'
        ELSE 'kept'
    END
    WHEN detail = (SELECT json_extract(ending, '$.detail') {_LAST_RUN}) THEN 'run_ended'
    WHEN detail GLOB 'It builds on #*, which was dropped. *' THEN 'parent_dropped'
    WHEN detail != '' THEN 'run_ended'
END
"""

# All that format 0001 kept of a finished Agent, for the Run that resumes, was its summary.
# Joining to '' turns the object into text.
_STAGES = """
UPDATE runs SET ending = json_set(ending, '$.stages', json_array(json_object(
    'stage', 'agent',
    'inputs', '',
    'value', '' || json_object('summary', json_extract(ending, '$.summary'))
)))
WHERE json_extract(ending, '$.resume_at_checks')
"""


def upgrade() -> None:
    op.add_column("accounts", sa.Column("options", sa.JSON()))
    op.add_column("projects", sa.Column("options", sa.JSON()))
    op.add_column("runs", sa.Column("stages", sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("jobs", sa.Column("cause", sa.Text()))
    op.add_column(
        "jobs",
        sa.Column("last_run_number", sa.Integer(), nullable=False, server_default=sa.text("0")),
    )
    op.execute(f"UPDATE jobs SET last_run_number = coalesce((SELECT number {_LAST_RUN}), 0)")
    op.execute(_CAUSES)
    op.execute(_STAGES)
