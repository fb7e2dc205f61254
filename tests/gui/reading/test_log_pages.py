import pytest

from owl_desktop.agents.driver import EntryKind
from owl_desktop.agents.registry import driver_named
from owl_desktop.core.limits import MIB
from owl_desktop.gui.reading.tabs.log_pages import PAGE_LINES, page_after, page_before


@pytest.fixture
def log(tmp_path):
    return tmp_path / "agent.log"


@pytest.fixture
def transcript():
    return driver_named("command").transcript()


def texts(page):
    return [entry.text for entry in page.entries]


@pytest.mark.parametrize("width", [1, 400])
def test_paging_back_reaches_every_line_once(log, transcript, width):
    lines = [f"{number} {'x' * width}" for number in range(5000)]
    log.write_text("\n".join(lines))
    seen, end = [], None
    while end != 0:
        page = page_before(log, transcript, end, growing=False)
        assert 0 < len(page.entries) <= PAGE_LINES
        seen, end = texts(page) + seen, page.start
    assert seen == lines


def test_a_line_larger_than_a_page_is_named_and_passed(log, transcript):
    log.write_bytes(b"first\n" + b"x" * (3 * MIB) + b"\n")
    page = page_before(log, transcript, None, growing=False)
    assert [entry.kind for entry in page.entries] == [EntryKind.NOTE]
    while page.start:
        page = page_before(log, transcript, page.start, growing=False)
    assert texts(page)[0] == "first"


def test_a_half_written_line_waits_until_it_is_whole(log, transcript):
    log.write_bytes(b"one\ntw")
    page = page_before(log, transcript, None, growing=True)
    assert texts(page) == ["one"]
    log.write_bytes(b"one\ntwo\n")
    assert texts(page_after(log, transcript, page.end, growing=True)) == ["two"]


@pytest.mark.parametrize("content", [b"", b"one\n" * 2000, b"x" * (2 * MIB)], ids=len)
def test_following_gives_up_on_a_log_that_shrank_or_ran_ahead(log, transcript, content):
    log.write_bytes(content)
    assert page_after(log, transcript, 4, growing=True) is None


def test_a_log_that_does_not_exist_yet_is_empty(log, transcript):
    assert page_before(log, transcript, None, growing=True).entries == []
    assert page_after(log, transcript, 0, growing=True).entries == []
