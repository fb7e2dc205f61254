"""Hands each command to its handler, once however often it is sent."""

from collections.abc import Callable
from typing import Any

import msgspec

from owl_desktop.control.command import Command, Query
from owl_desktop.engine.context import Context, shutting_down
from owl_desktop.engine.handlers import HANDLERS

Respond = Callable[[Any], object]  # takes the command's reply, or an OwlError


class Dispatcher:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._in_flight: dict[str, list[Respond]] = {}

    def dispatch(self, command: Command[Any], request_id: str, respond: Respond) -> None:
        if self._ctx.closing:
            respond(shutting_down())
        elif not request_id or isinstance(command, Query):
            self._ctx.steps.spawn(HANDLERS[type(command)](self._ctx, command), respond)
        elif request_id in self._in_flight:
            self._in_flight[request_id].append(respond)
        else:
            self._in_flight[request_id] = [respond]
            task = self._handle_once(command, request_id)
            self._ctx.steps.spawn(task, lambda answer: self._answer(request_id, answer))

    async def _handle_once(self, command: Command[Any], request_id: str) -> Any:
        ctx = self._ctx
        if (receipt := ctx.store.receipt(request_id)) is not None:
            return msgspec.json.decode(receipt, type=command.reply_type())
        reply = await HANDLERS[type(command)](ctx, command)
        ctx.store.add_receipt(request_id, ctx.now(), msgspec.json.encode(reply))
        return reply

    def _answer(self, request_id: str, answer: object) -> None:
        for respond in self._in_flight.pop(request_id):
            respond(answer)
