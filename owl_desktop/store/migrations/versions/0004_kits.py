"""Gives each Job its attachments, and each Run the list of what its Agent was given."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("jobs", sa.Column("attachments", sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("runs", sa.Column("given", sa.JSON(), nullable=False, server_default="[]"))
