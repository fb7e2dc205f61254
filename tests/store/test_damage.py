import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from owl_desktop.core.errors import OwlError
from owl_desktop.core.jobs import Job
from owl_desktop.store.database import open_database
from tests.store.sample import contents, later_migrations, opened

PAGE = 4096


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def refusal(path):
    """What Owl says of the file, which it must leave as it is."""
    before = path.read_bytes()
    with pytest.raises(OwlError) as raised:
        contents(path)
    assert path.read_bytes() == before
    assert str(path) in raised.value.message
    assert "It was left as it is" in raised.value.message
    return raised.value.message


@pytest.mark.parametrize(
    "spoil",
    [
        pytest.param(lambda data: b"", id="emptied"),
        pytest.param(lambda data: data[:1], id="one byte"),
        pytest.param(lambda data: data[: len(data) // 2], id="cut short"),
        pytest.param(lambda data: b"Not a database.\n" * 99, id="text"),
        pytest.param(lambda data: data.replace(b"\n", b"\r\n"), id="line ends converted"),
        pytest.param(lambda data: data[:PAGE] + bytes(len(data) - PAGE), id="zeroed"),
        pytest.param(lambda data: data.replace(b"CREATE", b"CR\xffATE"), id="schema garbled"),
        pytest.param(lambda data: data.replace(b'{"retries"', b'{{retries"'), id="value garbled"),
        pytest.param(lambda data: data.replace(b"A note", b"A \xffote"), id="text garbled"),
    ],
)
def test_a_damaged_file_is_left_untouched_and_explained(database, spoil):
    database.write_bytes(spoil(database.read_bytes()))
    assert "is damaged" in refusal(database)


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("DROP TABLE alembic_version", "does not hold Owl's tables"),
        ("DELETE FROM alembic_version", "does not say which format"),
        ("DROP TABLE notes", "no column notes.id"),
        ("UPDATE runs SET launch = 'rocket'", "a row cannot be read"),
    ],
)
def test_a_database_that_another_program_changed_is_explained(database, script, cause):
    run_sql(database, script)
    assert cause in refusal(database)


def test_a_newer_database_is_left_untouched_and_explained(database, tmp_path):
    open_database(database, later_migrations(tmp_path / "later")).close()
    assert "written by a newer Owl" in refusal(database)


def test_bytes_spoilt_anywhere_give_the_rows_or_an_explanation(database):
    sound, chance, messages = database.read_bytes(), random.Random(1), []
    used = [index for index, byte in enumerate(sound) if byte]
    for attempt in range(60):
        data = bytearray(sound)
        data[chance.choice(used)] = chance.randrange(256)
        copy = database.with_name(f"{attempt}.db")
        copy.write_bytes(data)
        try:
            contents(copy)
        except OwlError as error:
            messages.append(error.message)
        assert copy.read_bytes() == data
    assert messages
    assert [each for each in messages if "is damaged" not in each] == []


def test_the_journal_of_a_database_that_was_moved_aside_is_kept_but_not_used(database, tmp_path):
    fresh = tmp_path / "fresh"
    fresh.mkdir()
    with closing(sqlite3.connect(database, isolation_level=None)) as writer:
        writer.execute("UPDATE jobs SET title = 'Last words'")
        shutil.copy(tmp_path / "owl.db-wal", fresh)
    with opened(fresh / "owl.db") as store:
        assert store.all(Job) == {}
    assert b"Last words" in (fresh / "owl.db-wal.orphan").read_bytes()


def test_a_folder_in_the_place_of_the_database_is_explained(tmp_path):
    (tmp_path / "owl.db" / "kept").mkdir(parents=True)
    with pytest.raises(OwlError, match=r"owl\.db"):
        open_database(tmp_path / "owl.db")
    assert (tmp_path / "owl.db" / "kept").is_dir()


def test_any_characters_may_be_in_the_path(tmp_path):
    folder = tmp_path / "née 100% #1 a&b=c"
    folder.mkdir()
    for _ in ("made", "opened again"):
        open_database(folder / "owl.db").close()
    assert [each.name for each in tmp_path.rglob("*")] == [folder.name, "owl.db"]
