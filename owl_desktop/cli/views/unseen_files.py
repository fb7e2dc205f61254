"""Warns of the files that a prompt names and its Agent will not see."""

from contextlib import suppress
from pathlib import Path

from owl_desktop.cli.connection import send
from owl_desktop.cli.terminal.hints import remedy_hint
from owl_desktop.cli.terminal.output import remark
from owl_desktop.control.jobs import JobDetail
from owl_desktop.control.writing import FindUnseen
from owl_desktop.core.errors import OwlError
from owl_desktop.core.prompt_paths import paths_in
from owl_desktop.system.encoding import path_as_text


def warn_of_unseen_files(job: JobDetail) -> None:
    """The Job is stored by now, so nothing here may fail the command."""
    paths = paths_in(job.prompt, (each.name for each in job.attachments))
    if job.existed or (job.handover and job.handover.files) or not paths:
        return
    with suppress(OwlError, OSError):
        cwd = path_as_text(str(Path.cwd()))
        unseen = send(FindUnseen(job.project, tuple(paths), job.base, cwd))
        if unseen.remedy:
            remark(unseen.warning)
            remark(remedy_hint(unseen.remedy))
