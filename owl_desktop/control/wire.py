"""Commands and replies on the local socket: one line of JSON each.

Every version must keep the envelopes and `Quit` as they are, so that any can end any other.
"""

from collections.abc import Mapping
from typing import Any

import msgspec

from owl_desktop import __version__
from owl_desktop.control.command import Command, Reply
from owl_desktop.core.errors import OwlError
from owl_desktop.core.limits import MAX_IMPORT_BYTES
from owl_desktop.core.record import Record
from owl_desktop.core.remedy import Remedy

# An import holds its text twice, as titles and as prompts, with a key for each item.
MAX_REQUEST_BYTES = 8 * MAX_IMPORT_BYTES

# The code of the error that tells a client to try again: the app is on its way out.
SHUTTING_DOWN = "shutting_down"

_NULL = msgspec.Raw(b"null")
_UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)
# Spelled out, since a client of another version may not know a remedy.
_RESTART = "Run “owl quit”, then open Owl again."


class _Request(Record, frozen=True):
    version: str
    id: str = ""
    command: str = ""
    arguments: msgspec.Raw = _NULL


class _Error(Record, frozen=True):
    message: str
    field: str | None = None
    code: str | None = None
    remedy: Remedy | None = None


class _Response(Record, frozen=True):
    reply: msgspec.Raw = _NULL
    error: _Error | None = None


def _line(message: Record) -> bytes:
    return msgspec.json.encode(message) + b"\n"


def encode_request(command: Command[Any], request_id: str) -> bytes:
    try:
        arguments = msgspec.Raw(msgspec.json.encode(command))
    except UnicodeEncodeError:
        raise OwlError("Some of the text given is not valid UTF-8.") from None
    return _line(_Request(__version__, request_id, type(command).__name__, arguments))


def decode_request(
    line: bytes, commands: Mapping[str, type[Command[Any]]]
) -> tuple[Command[Any], str]:
    """The command and its id."""
    try:
        request = msgspec.json.decode(line, type=_Request)
        # Any version may ask the app to quit, which is the way out of a mismatch.
        if request.version != __version__ and request.command != "Quit":
            raise OwlError(
                f"The running app is Owl {__version__}, and this command is from Owl "
                f"{request.version[:20]}. {_RESTART}"
            )
        if request.command not in commands:
            raise OwlError(f"Owl has no command called “{request.command[:60]}”.")
        return msgspec.json.decode(request.arguments, type=commands[request.command]), request.id
    except _UNREADABLE as error:
        raise OwlError(f"Owl could not read the request: {error}") from None


def encode_response(result: object) -> bytes:
    if isinstance(result, OwlError):
        message = result.message.encode(errors="replace").decode()  # it may quote a file's name
        return _line(_Response(error=_Error(message, result.field, result.code, result.remedy)))
    try:
        return _line(_Response(msgspec.Raw(msgspec.json.encode(result))))
    except UnicodeEncodeError:
        return encode_response(OwlError("The answer holds a name that is not valid UTF-8."))


def decode_response(line: bytes, command: Command[Reply]) -> Reply:
    try:
        response = msgspec.json.decode(line, type=_Response)
        if error := response.error:
            raise OwlError(error.message, field=error.field, code=error.code, remedy=error.remedy)
        reply: Reply = msgspec.json.decode(response.reply, type=command.reply_type())
    except _UNREADABLE as error:
        message = f"The app's answer could not be read ({error}). {_RESTART}"
        raise OwlError(message) from None
    return reply
