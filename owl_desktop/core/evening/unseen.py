"""The files that tonight's prompts name, and their Agents will not see."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import PurePath

from owl_desktop.core.evening.bases import Base
from owl_desktop.core.evening.records import Level, Point, Topic
from owl_desktop.core.jobs import Job
from owl_desktop.core.limits import MAX_JOBS_ASKED
from owl_desktop.core.prompt_paths import about_unseen, copying, paths_in


def named_by(jobs: Iterable[Job], prompt_of: Callable[[int], str]) -> dict[int, list[str]]:
    """The paths in each prompt, for the first Jobs that begin with only the files of their base."""
    fresh = [
        job
        for job in jobs
        if not (job.workspace or job.parent_id or (job.handover and job.handover.uncommitted))
    ]
    return {
        job.id: paths_in(prompt_of(job.id), (each.name for each in job.attachments))
        for job in fresh[:MAX_JOBS_ASKED]
    }


def unseen_point(base: Base, named: Mapping[int, Sequence[str]], paths: Sequence[str]) -> Point:
    """`paths` are from the repository's top, which a prompt's need not be."""
    names = {PurePath(each).name for each in paths}
    jobs = (job for job in base.jobs if names & {PurePath(p).name for p in named.get(job, ())})
    return Point(
        code=Topic.UNSEEN_FILES,
        subject=f"Files of {base.project.name}",
        level=Level.WARNING,
        text=about_unseen(paths, base.name),
        remedy=copying(base.project, paths),
        jobs=tuple(jobs),
    )
