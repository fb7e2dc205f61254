import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from owl_desktop.control.app import GetStatus
from owl_desktop.control.jobs import ListJobs, ShowJob
from owl_desktop.core.runs import Cause
from owl_desktop.core.settings import SETTINGS
from owl_desktop.service.client import Client
from owl_desktop.store.database import known_formats
from owl_desktop.store.schema import metadata
from owl_desktop.system.paths import Paths
from tests.store.formats.keep import FORMATS, everything_in, keep


@pytest.fixture(params=known_formats())
def home(request, tmp_path):
    return shutil.copytree(FORMATS / request.param, tmp_path / "home")


def as_far_as(found, expected):
    """Without the fields that later versions have added."""
    if isinstance(found, dict) and isinstance(expected, dict):
        return {key: as_far_as(found[key], expected[key]) for key in expected if key in found}
    if isinstance(found, list) and isinstance(expected, list) and len(found) == len(expected):
        return list(map(as_far_as, found, expected))
    return found


def test_every_format_opens_whole(home):
    expected = json.loads((home / "contents.json").read_text())
    assert as_far_as(everything_in(home), expected) == expected


def test_owl_carries_on_from_every_format(home):
    owl = Client(Paths.under(home))
    assert owl.send(GetStatus()).problems == ()
    jobs = [owl.send(ShowJob(job.id)) for job in owl.send(ListJobs())]
    assert len(jobs) == len(json.loads((home / "contents.json").read_text())["Job"])
    assert [run.cause for run in jobs[1].runs] == [Cause.CRASHED]  # it was stored open


def test_the_next_stored_format_would_use_every_column_and_setting(tmp_path):
    keep(tmp_path)
    assert everything_in(tmp_path)["settings"].keys() == SETTINGS.keys()
    with closing(sqlite3.connect(tmp_path / "owl.db")) as database:
        unused = [
            str(column)
            for table in metadata.tables.values()
            for column in table.c
            if not database.execute(f'SELECT count("{column.name}") FROM {table}').fetchone()[0]
        ]
    assert unused == []
