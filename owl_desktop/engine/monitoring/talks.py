"""Notices that a talk is over, even if its terminal was closed or Owl was not running."""

from msgspec.structs import replace

from owl_desktop.core.conversations.records import Talk
from owl_desktop.engine.base_context import BaseContext
from owl_desktop.system.processes.liveness import is_alive


def set_talk(ctx: BaseContext, job_id: int, talk: Talk | None) -> None:
    mode = ctx.ledger.mode
    others = tuple(each for each in mode.talks if each.job_id != job_id)
    ctx.ledger.set_mode(replace(mode, talks=(*others, talk) if talk else others))


def end_finished_talks(ctx: BaseContext) -> None:
    for talk in ctx.ledger.mode.talks:
        if not any(map(is_alive, talk.processes)):
            set_talk(ctx, talk.job_id, None)
