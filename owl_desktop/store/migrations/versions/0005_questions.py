"""Gives each Job the questions that an Agent asked of it before the night."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("jobs", sa.Column("questions", sa.JSON()))
