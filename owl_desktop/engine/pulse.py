"""Lets the next Owl tell when this one died, so that the report can account for the time."""

import os
from contextlib import suppress

from owl_desktop.core.history import SpellKind
from owl_desktop.engine.context import Context


def beat(ctx: Context) -> None:
    """A file's time, not a row, since a commit would wait for the disk each time."""
    with suppress(OSError):
        ctx.paths.pulse_file.touch()
        os.utime(ctx.paths.pulse_file, (ctx.now(), ctx.now()))


def count_closed_since_last_beat(ctx: Context) -> None:
    """After a shutdown this adds nothing, since that began the spell itself."""
    with suppress(OSError):
        last_beat = ctx.paths.pulse_file.stat().st_mtime
        ctx.paths.pulse_file.unlink()
        ctx.store.begin_spell(SpellKind.CLOSED, min(last_beat, ctx.now()))
