"""Makes an Agent's text safe to keep and to show."""

from owl_desktop.core import text as texts
from owl_desktop.core.errors import OwlError

_MAX_CHARS = 8_000


def plain(text: str, max_chars: int = _MAX_CHARS) -> str:
    """Without terminal escapes, and with the middle left out if it is too long."""
    if len(text) > max_chars:
        half = max_chars // 2
        gap = f"[… {len(text) - 2 * half:,} characters left out …]"
        text = f"{text[:half]}\n{gap}\n{text[-half:]}"
    return texts.printable(text.replace("\r\n", "\n").replace("\r", "\n")).rstrip()


def decode_line(line: bytes) -> str:
    return line.decode(errors="replace")


def decode_file(data: bytes) -> str:
    """As any editor or shell may have saved it. Nobody could mend it now, so it is not refused."""
    try:
        return texts.decode(data, "")
    except OwlError:
        return decode_line(data).lstrip("\ufeff").replace("\r\n", "\n").replace("\0", "")
