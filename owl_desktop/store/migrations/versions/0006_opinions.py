"""Gives each Job a second opinion, and the choice of having none."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column(
        "jobs", sa.Column("wants_review", sa.Boolean(), nullable=False, server_default=sa.text("1"))
    )
    op.add_column("jobs", sa.Column("opinion", sa.JSON()))
    op.add_column("jobs", sa.Column("mend", sa.Text()))
