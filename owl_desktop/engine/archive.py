"""Keeps the bulk of finished Jobs' Runs and Inspections with their logs, not in the database."""

import os
import shutil
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from owl_desktop.core.abridging import abridged
from owl_desktop.core.inspections.records import Inspection
from owl_desktop.core.runs import Ending, Run
from owl_desktop.engine.base_context import BaseContext
from owl_desktop.system.paths import Paths

_AT_ONCE = 100
_Ended = TypeVar("_Ended", Run, Inspection)


async def archive(ctx: BaseContext, without_logs: set[int]) -> None:
    """An ending is abridged only once all of it is on the disk, or its Job's logs are to go."""
    for kind in (Run, Inspection):
        read = partial(ctx.store.unabridged, kind)
        await _abridge_all(ctx, read, partial(_save, ctx.paths, without_logs))
    if ctx.store.is_mostly_unused():
        ctx.steps.after_commit(ctx.store.compact)


async def expire_jobless(ctx: BaseContext, before: float) -> None:
    """Rehearsals, and checks of a base or a merge, have no Job whose logs they could go with."""
    read = partial(ctx.store.unabridged_of_no_job, before)
    await _abridge_all(ctx, read, partial(_delete_logs, ctx.paths))


def in_full(paths: Paths, executions: Iterable[_Ended]) -> list[_Ended]:
    whole = []
    for each in executions:
        ending = each.ending
        if ending and ending.is_abridged:
            with suppress(OSError, msgspec.DecodeError):
                ending = msgspec.json.decode(_file(paths, each).read_bytes(), type=Ending)
        whole.append(replace(each, ending=ending))
    return whole


async def _abridge_all(
    ctx: BaseContext,
    read: Callable[[int, int], Sequence[Run | Inspection]],
    prepare: Callable[[Sequence[Run | Inspection]], set[int]],
) -> None:
    """`prepare` does a batch's work on the disk. Those whose ids it returns stay whole."""
    after = 0
    while not ctx.closing and (batch := read(after, _AT_ONCE)):
        failed = await ctx.steps.elsewhere(partial(prepare, batch))
        for each in batch:
            if each.ending and each.id not in failed:
                ctx.store.save(replace(each, ending=abridged(each.ending), stages=()))
        after = batch[-1].id


def _delete_logs(paths: Paths, inspections: Sequence[Run | Inspection]) -> set[int]:
    """Returns the ids of those whose logs are still there."""
    folders = {each.id: paths.inspection_folder(None, each.id) for each in inspections}
    for folder in folders.values():
        shutil.rmtree(folder, ignore_errors=True)
    return {key for key, folder in folders.items() if folder.exists()}


def _save(paths: Paths, without_logs: set[int], executions: Sequence[Run | Inspection]) -> set[int]:
    """Returns the ids of those that could not be written."""
    unsaved = set()
    for each in executions:
        if each.job_id in without_logs:
            continue
        try:
            _file(paths, each).parent.mkdir(parents=True, exist_ok=True)
            with _file(paths, each).open("wb") as file:
                file.write(msgspec.json.encode(each.ending))
                file.flush()
                os.fsync(file.fileno())
        except OSError:
            unsaved.add(each.id)
    return unsaved


def _file(paths: Paths, execution: Run | Inspection) -> Path:
    assert execution.job_id, "only those of a Job are archived"
    return paths.job_logs(execution.job_id) / f"ending-{execution.id}.json"
