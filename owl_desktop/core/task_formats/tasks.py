"""What every format's reader shares: making a task, its key, and the remark on a line."""

import unicodedata
from collections import deque
from hashlib import sha256
from itertools import islice

from owl_desktop.core.errors import OwlError
from owl_desktop.core.limits import MAX_TITLE_CHARS, MAX_UNFINISHED_JOBS
from owl_desktop.core.outline import read_outline
from owl_desktop.core.task_list import Task
from owl_desktop.core.text import first_line, printable

GH_COMMAND = "gh issue list --json number,title,body,url"
_ITEMS_SEARCHED = 1_000


def task(title: str, prompt: str, key: str, place: str, former_keys: tuple[str, ...] = ()) -> Task:
    title = first_line(title, MAX_TITLE_CHARS)
    return Task(title=title, prompt=prompt, key=key, place=place, former_keys=former_keys)


def key_of(words: str) -> str:
    """The same however the text is spaced or capitalised."""
    return f"list:{sha256(' '.join(words.casefold().split()).encode()).hexdigest()[:16]}"


def tidied(text: str) -> str:
    """Without what copying from a terminal or a web page brings along."""
    return unicodedata.normalize("NFC", printable(text)).replace("\ufeff", "").replace("\xa0", " ")


def remark(name: str, line: int, text: str, why: str) -> str:
    return f"{name}, line {line}: “{first_line(text, 60)}” {why}."


def no_tasks(name: str) -> OwlError:
    return OwlError(
        f"{name} has no tasks. Give a list with one task to an item or a line, a tracker's export "
        f"as CSV or JSON, or the output of: {GH_COMMAND}"
    )


def check_count(count: int, place: str) -> None:
    if count > MAX_UNFINISHED_JOBS:
        raise OwlError(f"{place}: a list may have at most {MAX_UNFINISHED_JOBS:,} items.")


class FormerKeys:
    """The keys that a file's lines had in Owl 0.1, which read all but JSON as a plain list."""

    def __init__(self, text: str) -> None:
        try:
            items = read_outline(text, "")[0]
        except OwlError:  # so it added nothing
            items = []
        self._ahead = deque(items)
        self._by_line = {item.line: key_of(item.words) for item in items if not item.is_ticked}

    def of(self, *lines: int) -> tuple[str, ...]:
        return tuple(self._by_line[line] for line in lines if line in self._by_line)

    def holding(self, title: str) -> tuple[str, ...]:
        """That of the next item with these words, for a format that gives no line numbers."""
        for passed, item in enumerate(islice(self._ahead, _ITEMS_SEARCHED), 1):
            if title in item.words:
                for _ in range(passed):
                    self._ahead.popleft()
                return self.of(item.line)
        return ()
