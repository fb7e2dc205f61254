"""What an Agent is there for, and the form of the answer that it gives when it only reads."""

from enum import StrEnum

from owl_desktop.core.record import Record


class Role(StrEnum):
    WORK = "work"
    REVIEW = "review"
    ASK = "ask"


class Form(Record, frozen=True):
    """An answer is a list of items. No tool guarantees their shape, so whoever asks checks them."""

    noun: str  # for one item, such as "finding"
    fields: dict[str, dict[str, object]]  # the JSON Schema of each

    @property
    def key(self) -> str:
        return f"{self.noun}s"

    @property
    def schema(self) -> dict[str, object]:
        return _object({self.key: {"type": "array", "items": _object(self.fields)}})


class Answer(Record, frozen=True):
    items: tuple[object, ...]  # JSON values
    is_whole: bool = True  # the Agent has said that there are no more, and none was left out


def _object(fields: dict[str, dict[str, object]]) -> dict[str, object]:
    """In the strict form that OpenAI requires."""
    return {
        "type": "object",
        "properties": fields,
        "required": list(fields),
        "additionalProperties": False,
    }
