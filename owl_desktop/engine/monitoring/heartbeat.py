"""Lets the next Owl tell when this one died, so that the report can account for the time."""

import os
from contextlib import suppress

from owl_desktop.core.history import SpellKind
from owl_desktop.engine.context import Context
from owl_desktop.store.store import CannotSave


def beat(ctx: Context) -> None:
    """A file's time, not a row, since a commit would wait for the disk each time."""
    with suppress(OSError):
        ctx.paths.pulse_file.touch()
        os.utime(ctx.paths.pulse_file, (ctx.now(), ctx.now()))


def record_time_closed(ctx: Context) -> None:
    """In a step of its own, so that a full disk puts off only this, and not recovery."""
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
            ctx.unsaved.append(save)

    save()
    if ctx.serving:
        beat(ctx)


def _take_last_beat(ctx: Context) -> float | None:
    with suppress(OSError):
        last_beat = ctx.paths.pulse_file.stat().st_mtime
        ctx.paths.pulse_file.unlink()
        return last_beat
    return None
