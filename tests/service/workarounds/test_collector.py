import gc
import weakref
from types import SimpleNamespace

import pytest

from owl_desktop.service.workarounds import collector
from owl_desktop.service.workarounds.collector import Collector


class Cycle:
    def __init__(self):
        self.itself = self


def garbage(count):
    """Returns a function that says whether it is still there."""
    cycles = [Cycle() for _ in range(count)]
    return weakref.ref(cycles[0])


@pytest.fixture
def cpu(monkeypatch):
    cpu = SimpleNamespace(seconds=0.0)
    monkeypatch.setattr(collector, "time", SimpleNamespace(process_time=lambda: cpu.seconds))
    gc.collect()
    gc.disable()
    yield cpu
    gc.enable()


def test_a_little_garbage_is_left_and_wakes_nothing_sooner(cpu):
    is_there, sweeper = garbage(10), Collector()
    assert [sweeper.check() for _ in range(3)] == [10_000] * 3
    assert is_there()


def test_garbage_stays_while_owl_works_and_goes_in_the_first_lull(cpu):
    is_there, sweeper = garbage(5_000), Collector()
    for _ in range(5):
        cpu.seconds += 0.1
        assert sweeper.check() == 500
    assert is_there()

    assert sweeper.check() == 10_000
    assert not is_there()


def test_work_with_no_lull_puts_each_collection_off_by_ten_seconds_at_most(cpu):
    sweeper = Collector()
    for _ in range(2):
        is_there, delays = garbage(5_000), []
        for _ in range(21):
            cpu.seconds += 0.4
            delays.append(sweeper.check())
        assert delays == [*[500] * 20, 10_000]
        assert not is_there()
