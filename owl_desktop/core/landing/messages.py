"""Says what landing did to a Job, or why it did not."""

from collections.abc import Sequence

from owl_desktop.core import remedies
from owl_desktop.core.errors import OwlError
from owl_desktop.core.evidence.findings import Code, Finding
from owl_desktop.core.evidence.wording import describe
from owl_desktop.core.omissions import push_advice
from owl_desktop.core.projects import MergeStyle
from owl_desktop.core.text import as_sentence, name_paths
from owl_desktop.core.work import Changes, Workspace

EDITED_SINCE = "edited_since"

_VERBS = {
    MergeStyle.MERGE: "Merged {} into {}.",
    MergeStyle.SQUASH: "Squashed {} onto {}.",
    MergeStyle.REBASE: "Rebased {} onto {}.",
}


def outcome(workspace: Workspace, changes: Changes | None, style: MergeStyle | None) -> str:
    """With no `style`, the Job changed nothing."""
    if changes is None or not changes.files:
        return f"There was nothing to merge into {workspace.base}."
    if style is None:
        return f"{workspace.base} has this work already."
    done = _VERBS[style].format(workspace.branch, workspace.base)
    return " ".join([done, *map(push_advice, changes.submodules)])


def refusal(job_id: int, finding: Finding, base: str, *, parent_dropped: bool = False) -> OwlError:
    reason = as_sentence(describe(finding, base))
    remedy, advice = remedies.retry_job(job_id), "Retry the Job to have its Agent resolve that."
    if finding.code is Code.CONFLICTS and not finding.jobs:
        reason = f"It conflicts in {name_paths(finding.files.first)}."
    elif parent_dropped:
        reason = f"It builds on #{finding.jobs[0]}, which was dropped."
        advice = "Retry it to move it onto the Project's base."
    elif finding.code is Code.WAITS_FOR_JOB:
        remedy = remedies.detach_job(job_id)
        advice = (
            "Or land the two together. To do without it, let this Job stand alone and retry it."
        )
    message = f"#{job_id} cannot be merged into {base}. {reason} {advice}"
    return OwlError(message, code=finding.code, remedy=remedy)


def edited_since(job_id: int, paths: Sequence[str]) -> OwlError:
    return OwlError(
        f"#{job_id} was edited after its checks, in {name_paths(paths)}. "
        "Check it again to include the edits, or undo them.",
        code=EDITED_SINCE,
        remedy=remedies.check_job(job_id),
    )
