"""Opens the database file, after creating or migrating it if need be."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec
from sqlalchemy import URL, Connection, create_engine, event
from sqlalchemy.exc import DBAPIError
from sqlalchemy.pool import NullPool

from owl_desktop.core.errors import OwlError
from owl_desktop.store.schema import metadata
from owl_desktop.store.soundness import format_of

MIGRATIONS = Path(__file__).parent / "migrations"


def known_formats(migrations: Path = MIGRATIONS) -> list[str]:
    """Oldest first. Read from the file names, since importing Alembic costs 0.3 s and 11 MiB."""
    return sorted(file.name.partition("_")[0] for file in migrations.glob("versions/[0-9]*.py"))


def open_database(path: Path, migrations: Path = MIGRATIONS) -> Connection:
    """The one connection, at the newest format. The caller must hold the app's lock."""
    formats = known_formats(migrations)
    try:
        if not path.exists():
            _create(path, formats[-1])
        elif (found := format_of(path, formats)) != formats[-1]:
            _back_up(path, found)
            migrate(path, migrations)
        return _connect(path)
    except (sqlite3.Error, DBAPIError, OSError) as error:
        cause = getattr(error, "orig", None) or getattr(error, "strerror", None) or error
        raise OwlError(
            f"Owl cannot open {path}: {cause}. Nothing was changed. "
            "Check that the disk has room, and that you may write there."
        ) from error


def _connect(path: Path, *, foreign_keys: bool = True) -> Connection:
    def connect() -> sqlite3.Connection:
        # It is opened on the main thread and then handed to the scheduler thread.
        database = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("PRAGMA synchronous = FULL")
        database.execute("PRAGMA cache_size = -512")  # KiB; what is read often is in the Ledger
        database.execute(f"PRAGMA foreign_keys = {int(foreign_keys)}")
        return database

    engine = create_engine(
        URL.create("sqlite", database=str(path)),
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
    # The journal of a database that was moved aside holds its last changes, and fits no other.
    if (journal := _beside(path, "-wal")).exists() and journal.stat().st_size:
        journal.replace(_beside(path, "-wal.orphan"))
    with _appearing_whole(path) as partial, _connect(partial) as connection:
        with connection.begin():
            metadata.create_all(connection)
            connection.exec_driver_sql(
                "CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL, "
                "CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num))"
            )
            connection.exec_driver_sql("INSERT INTO alembic_version VALUES (?)", (format_,))
        # Closing would do this too, but says nothing if the disk is full.
        connection.connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _back_up(path: Path, format_: str) -> None:
    with (
        _appearing_whole(path.with_name(f"{path.stem}-format-{format_}.backup")) as partial,
        closing(sqlite3.connect(path)) as source,
        closing(sqlite3.connect(partial)) as copy,
    ):
        source.backup(copy)


@contextmanager
def _appearing_whole(path: Path) -> Iterator[Path]:
    """An empty file, closed to other users, that becomes `path` once it has been written."""
    partial = _beside(path, ".partial")
    _delete(partial)
    partial.touch(mode=0o600)
    try:
        yield partial
        partial.replace(path)
    finally:
        _delete(partial)


def _delete(database: Path) -> None:
    for suffix in ("-wal", "-shm", "-journal", ""):
        _beside(database, suffix).unlink(missing_ok=True)


def _beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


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
