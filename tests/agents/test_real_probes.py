import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from owl_desktop.core.accounts import FaultKind, SignIn
from owl_desktop.core.errors import OwlError
from tests.support.mock_api import Limit, Refuse, Say, Usage
from tests.support.waiting import wait_until


def test_a_probe_reads_both_windows_with_one_small_request(bench, agent):
    probe = bench.probe(agent)

    assert [reading.percent for reading in probe.readings] == [12, 34]
    assert probe.fault is None
    assert agent.api.requests == []
    [request] = agent.api.probes
    assert len(request.text) < 20_000


def test_a_probe_tries_an_api_key_and_counts_its_cost(bench, mocked, tool):
    agent = mocked(tool, SignIn.API_KEY)
    probe = bench.probe(agent)

    assert [request.credential for request in agent.api.probes] == [agent.secret]
    assert (probe.readings, probe.fault) == ((), None)
    assert 0 < probe.usd < 0.01


def test_a_probe_finds_a_usage_limit_and_its_reset(bench, agent):
    limit = agent.api.trouble = Limit()
    fault = bench.probe(agent).fault

    assert (fault.kind, fault.resets_at) == (FaultKind.USAGE_LIMIT, limit.resets_at)


def test_a_probe_finds_paid_overage(bench, agent):
    agent.api.usage = Usage(overage=True)

    assert bench.probe(agent).fault.kind is FaultKind.USAGE_LIMIT


def test_a_probe_finds_that_the_network_is_down(bench, agent):
    agent.api.stop()

    assert bench.probe(agent).fault.kind is FaultKind.OUTAGE


def test_a_probe_whose_model_is_refused_still_got_through(bench, mocked):
    agent = mocked("claude")
    agent.api.trouble = Refuse(400, "No such model on this plan")

    assert bench.probe(agent).fault is None


def test_a_cancelled_probe_leaves_no_process(bench, mocked):
    agent = mocked("claude")
    agent.api.trouble = Say(gate=threading.Event())
    cancelled = threading.Event()
    before = set(psutil.Process().children(recursive=True))
    with ThreadPoolExecutor() as pool:
        probing = pool.submit(bench.probe, agent, cancelled)
        wait_until(lambda: agent.api.probes, "the probe's request")
        started = set(psutil.Process().children(recursive=True)) - before
        cancelled.set()

    with pytest.raises(OwlError, match="cut short"):
        probing.result()
    assert started
    assert [process for process in started if process.is_running()] == []
