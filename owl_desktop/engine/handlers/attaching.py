"""What the commands that attach files to a Job share."""

from collections.abc import Collection, Sequence
from functools import partial

from msgspec.structs import replace

from owl_desktop.core import attachments
from owl_desktop.core.attachments import Attachment
from owl_desktop.core.jobs import Job
from owl_desktop.engine.context import Context
from owl_desktop.store.attachments import keep_copies


async def copies_of(ctx: Context, files: Sequence[str]) -> Sequence[Attachment]:
    return await ctx.steps.elsewhere(partial(keep_copies, ctx.paths, files)) if files else ()


def with_attachments(job: Job, added: Sequence[Attachment], removed: Collection[str] = ()) -> Job:
    if not (added or removed):
        return job
    changed = attachments.changed(job.attachments, added, removed)
    return replace(job, attachments=changed, resume_at_checks=False)
