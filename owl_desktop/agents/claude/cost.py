"""Estimates what a Claude Code Agent has spent, since it gives its total only at the end."""

from owl_desktop.agents.events import Node

# Dollars for a million input tokens, as Claude Code 2.1 prices each family's newest model.
_PRICES = {"haiku": 0.1, "sonnet": 2, "opus": 4}
_PRICE_OF_OTHERS = 8
_INPUT_WEIGHTS = {
    "input_tokens": 1,
    "cache_creation_input_tokens": 1.25,
    "cache_read_input_tokens": 0.1,
}
_OUTPUT_WEIGHT = 5
_CHARS_PER_TOKEN = 4
_MESSAGES_AT_ONCE = 100
_WRITTEN_INPUTS = ("command", "content", "old_string", "new_string")


class Cost:
    def __init__(self) -> None:
        self.usd = 0.0
        self._recent: dict[int, tuple[int, float]] = {}  # each message's characters and dollars

    def settle(self, usd: float) -> None:
        self.usd = usd

    def add(self, message: Node) -> None:
        """A message comes as one event for each block, and each repeats its usage.

        The blocks of subagents that work at once come mixed.
        """
        key = hash(message["id"].text)  # an id may be of any length
        chars, counted_usd = self._recent.pop(key, (0, 0.0))
        chars += sum(map(_length, message["content"]))
        usage = message["usage"]
        # The count of output tokens dates from the message's start.
        output = max(usage["output_tokens"].count, chars / _CHARS_PER_TOKEN)
        tokens = sum(usage[name].count * weight for name, weight in _INPUT_WEIGHTS.items())
        usd = (tokens + output * _OUTPUT_WEIGHT) * _price(message) / 1e6
        self.usd += usd - counted_usd
        self._recent[key] = chars, usd
        if len(self._recent) > _MESSAGES_AT_ONCE:
            del self._recent[next(iter(self._recent))]


def _length(block: Node) -> int:
    texts = (block["text"], block["thinking"], *(block["input"][key] for key in _WRITTEN_INPUTS))
    return sum(len(each.text) for each in texts)


def _price(message: Node) -> float:
    model = message["model"].text
    return next((price for name, price in _PRICES.items() if name in model), _PRICE_OF_OTHERS)
