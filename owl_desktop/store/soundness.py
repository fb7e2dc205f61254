"""Finds out what a database file holds, without writing to it."""

import sqlite3
from contextlib import closing
from pathlib import Path

from owl_desktop.core.errors import OwlError
from owl_desktop.core.text import first_line
from owl_desktop.store.schema import metadata

_COLUMNS = """
    SELECT owner.name, part.name FROM sqlite_master AS owner, pragma_table_info(owner.name) AS part
    WHERE owner.type = 'table'
"""


def damaged(path: Path | str, cause: object) -> OwlError:
    in_short = first_line(" ".join(str(cause).split()), 120)
    return OwlError(
        f"{path} is damaged ({in_short}). It was left as it is. Move it "
        "aside, with any -wal and -shm file beside it. Then put a backup in its place, or start "
        "afresh. The Jobs' branches are safe in their repositories."
    )


def means_damage(error: BaseException | None) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    is_not_text = str(error).startswith("Could not decode to UTF-8")  # it comes with no code
    return is_not_text or code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def format_of(path: Path, known: list[str]) -> str:
    """One of the known formats, which are oldest first. Anything else is refused in words."""
    # Owl never makes an empty file, and SQLite would delete the journal of one.
    if path.stat().st_size == 0:
        raise damaged(path, "it is empty")
    try:
        # Read-only, so that not even closing it writes to a file that Owl does not understand.
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as database:
            flaw = _flaw(database, path, known)
            if flaw is None:
                return _format(database)
    except UnicodeDecodeError:  # SQLite's own complaint quotes the damage
        flaw = "its list of tables is garbled"
    except sqlite3.DatabaseError as error:
        # With the queries fixed, a plain SQL error can only come from the file.
        if not (means_damage(error) or error.sqlite_errorcode == sqlite3.SQLITE_ERROR):
            raise
        flaw = str(error)
    raise damaged(path, flaw)


def _format(database: sqlite3.Connection) -> str:
    return str(database.execute("SELECT max(version_num) FROM alembic_version").fetchone()[0])


def _flaw(database: sqlite3.Connection, path: Path, known: list[str]) -> str | None:
    if (verdict := database.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
        return str(verdict)
    columns = set(database.execute(_COLUMNS))
    if ("alembic_version", "version_num") not in columns:
        return "it does not hold Owl's tables"
    found = _format(database)
    if found.isdecimal() and found > known[-1]:
        raise OwlError(
            f"{path} was written by a newer Owl (its format is {found}, and this one knows up "
            f"to {known[-1]}). It was left as it is. Update Owl to open it."
        )
    if found not in known:
        return "it does not say which format it has"
    declared = {(table.name, each.name) for table in metadata.tables.values() for each in table.c}
    if found == known[-1] and (missing := declared - columns):
        return "it has no column {}.{}".format(*min(missing))
    return None
