"""What stays for good of how a Run or an Inspection ended."""

from msgspec.structs import replace

from owl_desktop.core.runs import Ending
from owl_desktop.core.work import StepResult

_GONE = "Owl has removed this output, with the Job's logs."


def abridged(ending: Ending) -> Ending:
    """Without output, lists of files and tests, and what only the next Run would want.

    The Job itself keeps its last changes and evidence.
    """
    changes, findings = ending.changes, ending.findings
    return replace(
        ending,
        checks=tuple(map(_without_output, ending.checks)),
        changes=changes and replace(changes, files=(), left_out=(), history_only=()),
        findings=findings and replace(findings, items=()),
        stages=(),
        is_abridged=True,
    )


def _without_output(step: StepResult) -> StepResult:
    output, base_output = step.output and _GONE, step.base_output and _GONE
    return replace(step, output=output, base_output=base_output, log=None)
