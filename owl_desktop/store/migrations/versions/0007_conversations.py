"""Gives each Run its conversation, and each Job what the user handed over with it."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column(
        "jobs",
        sa.Column("has_conversation", sa.Boolean(), nullable=False, server_default=sa.text("0")),
    )
    op.add_column("jobs", sa.Column("handover", sa.JSON()))
    op.add_column("runs", sa.Column("conversation", sa.JSON()))
