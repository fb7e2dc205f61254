"""A probe's cheap turn: the smallest conversation that shows whether an Account works."""

import threading

from owl_desktop.agents.driver import Failed, Invocation, Reader, Unusable
from owl_desktop.agents.short_process import run_errand
from owl_desktop.core.accounts import Fault, FaultKind, Probe

PROBE_PROMPT = "This only checks the connection. Reply ok."
_TURN_SECONDS = 90


def take_turn(invocation: Invocation, reader: Reader, cancelled: threading.Event) -> Probe:
    def settled(line: bytes) -> bool:
        reader.feed(line)
        return reader.poll().fault is not None

    # An answered tool is left to exit, since it may be saving a login that it has renewed.
    exit_status = run_errand(invocation, settled, _TURN_SECONDS, cancelled)
    progress = reader.poll()
    verdict = reader.verdict(exit_status)
    fault = verdict if isinstance(verdict, Fault) else None
    # A server that answers, if only to refuse the probe's model, may well accept a Job's.
    if isinstance(verdict, Unusable) or (isinstance(verdict, Failed) and not progress.answered):
        silence = f"The probe had no answer in {_TURN_SECONDS} seconds."
        fault = Fault(FaultKind.OUTAGE, silence if exit_status is None else verdict.detail)
    return Probe(progress.readings, fault, progress.usd or 0)
