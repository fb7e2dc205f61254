"""Lets the next Owl tell when this one died, so that the report can account for the time."""

import os
from contextlib import suppress

from owl_desktop.core.history import SpellKind
from owl_desktop.engine.base_context import BaseContext
from owl_desktop.store.store import CannotSave


def beat(ctx: BaseContext) -> None:
    """Notes the time on a file, since a row would make each beat wait for the disk."""
    with suppress(OSError):
        ctx.paths.heartbeat_file.touch()
        os.utime(ctx.paths.heartbeat_file, (ctx.now(), ctx.now()))


def record_time_closed(ctx: BaseContext) -> None:
    """Records how long Owl was closed. A full disk puts off only this step, and not recovery."""
    last_beat, now = _take_last_beat(ctx), ctx.now()

    def record() -> None:
        if last_beat is not None:  # after a shutdown this adds nothing, as that began the spell
            ctx.store.begin_spell(SpellKind.CLOSED, min(last_beat, now))
        if ctx.serving:
            ctx.store.end_spell(SpellKind.CLOSED, now)

    def save() -> None:
        try:
            ctx.steps.run(record)
        except CannotSave:
            ctx.steps.retry_later(save)

    save()
    if ctx.serving:
        beat(ctx)


def _take_last_beat(ctx: BaseContext) -> float | None:
    with suppress(OSError):
        last_beat = ctx.paths.heartbeat_file.stat().st_mtime
        ctx.paths.heartbeat_file.unlink()
        return last_beat
    return None
