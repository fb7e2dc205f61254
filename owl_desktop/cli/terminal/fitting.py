"""Fits printable text into a number of a terminal's cells."""

from collections.abc import Iterator

_FIRST_UNUSUAL_CHARACTER = "\u0300"
_OWN_NARROW_CHARACTERS = str.maketrans(dict.fromkeys("“”’…–−█░│✓✗→↳·", " "))


def width_of(text: str) -> int:
    """rich is slow to import, so it is asked only about text that may have wide characters."""
    if text.isascii() or max(text.translate(_OWN_NARROW_CHARACTERS)) < _FIRST_UNUSUAL_CHARACTER:
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def shorten(text: str, width: int) -> str:
    return text if width_of(text) <= width else _start(text, width - 1).rstrip() + "…"


def wrap(text: str, width: int, *, break_words: bool = True) -> list[str]:
    """Breaks at spaces."""
    return [text] if width_of(text) <= width else list(_lines(text, width, break_words))


def _lines(text: str, width: int, break_words: bool) -> Iterator[str]:
    at = 0
    while at < len(text):
        line = _start(text[at : at + width], width) or text[at]
        end = at + len(line)
        if end < len(text) and text[end] != " ":
            if whole_words := line.rpartition(" ")[0].rstrip():
                line = whole_words
            elif not break_words:
                line += text[end:].partition(" ")[0]
        yield line.rstrip()
        at += len(line)
        while text.startswith(" ", at):
            at += 1


def _start(text: str, width: int) -> str:
    """As much of the text as fits."""
    text = text[:width]
    while width_of(text) > width:
        text = text[:-1]
    return text
