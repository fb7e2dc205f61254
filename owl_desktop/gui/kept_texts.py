"""What the window remembers across restarts. The file is read and written on another thread."""

from collections.abc import Callable
from pathlib import Path

import msgspec

from owl_desktop.gui.background import Background

Texts = dict[str, str]  # by name


class KeptTexts:
    """A file that is missing or damaged counts as empty."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._texts: Texts | None = None
        self.files = Background(threads=1)

    def load(self, on_loaded: Callable[[Texts], object]) -> None:
        if self._texts is None:
            self.files.run(self._read, on_loaded)
        else:
            on_loaded(self._texts)

    def save(self, texts: Texts) -> None:
        if texts != self._texts:
            self._texts = texts
            self.files.run(lambda: self._write(texts))

    def _read(self) -> Texts:
        try:
            return msgspec.json.decode(self._path.read_bytes(), type=Texts)
        except (OSError, ValueError, msgspec.DecodeError):
            return {}

    def _write(self, texts: Texts) -> None:
        unfinished = self._path.with_suffix(".new")
        unfinished.write_bytes(msgspec.json.encode(texts))
        unfinished.replace(self._path)
