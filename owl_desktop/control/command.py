from typing import Any, ClassVar, Generic, TypeVar, get_args

from owl_desktop.core.record import Record

Reply = TypeVar("Reply")


class Command(Record, Generic[Reply], frozen=True):
    """Something that a front end asks of the Scheduler. Its type argument is the reply's type."""

    needs_app: ClassVar[bool] = False

    @classmethod
    def reply_type(cls) -> Any:
        return get_args(cls.__orig_bases__[0])[0]  # type: ignore[attr-defined]


class Query(Command[Reply], frozen=True):
    """A command that is safe to carry out twice, so it needs no receipt."""


class Done(Record, frozen=True):
    message: str
