"""Opens the database file: creates it, migrates it, or explains why it must be left alone."""

import sqlite3
from contextlib import closing
from pathlib import Path

import msgspec
from sqlalchemy import Connection, create_engine, event
from sqlalchemy.exc import DBAPIError
from sqlalchemy.pool import NullPool

from owl_desktop.core.errors import OwlError
from owl_desktop.store.schema import metadata

MIGRATIONS = Path(__file__).parent / "migrations"


def open_database(path: Path, migrations: Path = MIGRATIONS) -> Connection:
    """The one connection, at the newest format. The caller must hold the app's lock."""
    # Read from the file names, since importing Alembic costs 0.3 s and 11 MiB.
    formats = sorted(file.name.partition("_")[0] for file in migrations.glob("versions/[0-9]*.py"))
    try:
        found = _format_of(path)
        if found is not None and found not in formats:
            raise OwlError(
                f"{path} was written by a newer Owl (its format is {found}, and this one knows up "
                f"to {formats[-1]}). It was left as it is. Update Owl to open it."
            )
        if found is None:
            _create(path, formats[-1])
        elif found != formats[-1]:
            _back_up(path, found)
            migrate(path, migrations)
        return _connect(path)
    except (sqlite3.Error, DBAPIError, OSError) as error:
        raise OwlError(f"Owl cannot open {path}: {getattr(error, 'orig', error)}.") from error


def _format_of(path: Path) -> str | None:
    """None for a database with nothing in it yet."""
    if not path.exists():
        return None
    try:
        # Read-only, so that not even closing it writes to a file that Owl does not understand.
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as database:
            if (verdict := database.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise _damaged(path, " ".join(verdict.split()))
            tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
            if not tables:
                return None
            if "alembic_version" not in tables:
                raise _damaged(path, "it does not hold Owl's tables")
            return str(
                database.execute("SELECT max(version_num) FROM alembic_version").fetchone()[0]
            )
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise _damaged(path, str(error)) from error
        raise


def _damaged(path: Path, cause: str) -> OwlError:
    return OwlError(
        f"{path} is damaged ({cause}). It was left as it is. Put a backup in its place, or move "
        "it aside to start afresh. The Jobs' branches are safe in their repositories."
    )


def _connect(path: Path, *, foreign_keys: bool = True) -> Connection:
    def connect() -> sqlite3.Connection:
        # It is opened on the main thread and then handed to the scheduler thread.
        database = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("PRAGMA synchronous = FULL")
        database.execute(f"PRAGMA foreign_keys = {int(foreign_keys)}")
        return database

    engine = create_engine(
        "sqlite://",
        creator=connect,
        poolclass=NullPool,
        hide_parameters=True,
        json_serializer=lambda value: msgspec.json.encode(value).decode(),
        json_deserializer=msgspec.json.decode,
    )
    # The driver's own transactions leave out reads and changes of schema.
    event.listen(engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN IMMEDIATE"))
    return engine.connect()


def _create(path: Path, format_: str) -> None:
    # The file appears only once it is whole, and is never open to other users.
    fresh = _emptied(path.with_suffix(".new"))
    with _connect(fresh) as connection, connection.begin():
        metadata.create_all(connection)
        connection.exec_driver_sql(
            "CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL, "
            "CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num))"
        )
        connection.exec_driver_sql("INSERT INTO alembic_version VALUES (?)", (format_,))
    _remove_journals(path)
    fresh.replace(path)


def _remove_journals(path: Path) -> None:
    for suffix in ("-wal", "-shm", "-journal"):
        path.with_name(path.name + suffix).unlink(missing_ok=True)


def _emptied(path: Path) -> Path:
    _remove_journals(path)
    path.unlink(missing_ok=True)
    path.touch(mode=0o600)
    return path


def _back_up(path: Path, format_: str) -> None:
    partial = _emptied(path.with_suffix(".partial"))
    with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(partial)) as copy:
        source.backup(copy)
    partial.replace(path.with_name(f"{path.stem}-format-{format_}.backup"))


def migrate(path: Path, migrations: Path = MIGRATIONS) -> None:
    """Runs every migration that is due, in one transaction."""
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(migrations).replace("%", "%%"))
    # With foreign keys on, rebuilding a table would act on the rows that refer to it.
    with _connect(path, foreign_keys=False) as connection, connection.begin():
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
        if broken := connection.exec_driver_sql("PRAGMA foreign_key_check").first():
            raise OwlError(
                f"Updating {path} would break its table {broken[0]}, so it was not done."
            )
