import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from owl_desktop.core.errors import OwlError
from owl_desktop.store.database import known_formats, migrate, open_database
from tests.store.sample import contents, later_migrations

NEWEST = known_formats()[-1]


def clauses_of(sql):
    """A column that was added comes on the line of the one before it."""
    parts = re.split(r",?\s*\n\s*|, (?=\w+ [A-Z]{4})", sql.replace('"', "").removesuffix(")"))
    return {part.strip(", ") for part in parts} - {""}


def schema_of(path):
    """Each table and index as its set of clauses, since their order means nothing."""
    with closing(sqlite3.connect(path)) as database:
        rows = database.execute("SELECT name, sql FROM sqlite_master WHERE sql NOT NULL").fetchall()
        version = database.execute("SELECT * FROM alembic_version").fetchall()
    clauses = {name: clauses_of(sql) for name, sql in rows}
    version_table = " ".join(sorted(re.findall(r"\w+", " ".join(clauses.pop("alembic_version")))))
    return clauses, version_table, version


def backup_of(path):
    return path.with_name(f"owl-format-{NEWEST}.backup")


def test_the_migrations_give_exactly_the_declared_schema(tmp_path):
    migrate(tmp_path / "migrated.db")
    open_database(tmp_path / "declared.db").close()
    assert schema_of(tmp_path / "migrated.db") == schema_of(tmp_path / "declared.db")


def test_a_migration_keeps_every_row_and_first_makes_a_backup(database, tmp_path):
    before = contents(database)
    assert contents(database, later_migrations(tmp_path / "later")) == before
    assert schema_of(database)[2] == [("9000",)]
    assert backup_of(database).stat().st_mode == database.stat().st_mode
    assert contents(backup_of(database)) == before


def test_the_backup_has_what_a_crash_left_in_the_journal(database, tmp_path):
    crashed = tmp_path / "crashed"
    crashed.mkdir()
    with closing(sqlite3.connect(database, isolation_level=None)) as writer:
        writer.execute("UPDATE prompts SET text = 'Last words'")
        for name in ("owl.db", "owl.db-wal"):
            shutil.copy(tmp_path / name, crashed)
    open_database(crashed / "owl.db", later_migrations(tmp_path / "later")).close()
    assert contents(backup_of(crashed / "owl.db"))["prompt"]["1"] == "Last words"


@pytest.mark.parametrize(
    ("last_step", "complaint"),
    [
        ("op.execute('DROP TABLE absent')", "no such table: absent. Nothing was changed"),
        ("op.execute('DELETE FROM jobs')", "would break its table"),
    ],
)
def test_a_migration_that_fails_changes_nothing(database, tmp_path, last_step, complaint):
    before = schema_of(database), contents(database)
    with pytest.raises(OwlError, match=complaint):
        open_database(database, later_migrations(tmp_path / "later", last_step))
    assert (schema_of(database), contents(database)) == before


def test_without_a_backup_there_is_no_migration(database, tmp_path):
    backup_of(database).mkdir()
    with pytest.raises(OwlError, match="cannot open"):
        open_database(database, later_migrations(tmp_path / "later"))
    assert schema_of(database)[2] == [(NEWEST,)]
    assert not list(tmp_path.glob("*.partial*"))


def test_alembic_is_not_loaded_unless_a_migration_is_due(tmp_path):
    script = (
        "import pathlib, sys; from owl_desktop.store.database import open_database\n"
        "for _ in 'ab': open_database(pathlib.Path('owl.db')).close()\n"
        "assert 'alembic' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
