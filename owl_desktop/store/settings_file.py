"""config.toml, which the user may also edit by hand."""

import os
import shutil
import tomllib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from owl_desktop.core.errors import OwlError
from owl_desktop.core.settings import Settings, setting_key, shown_value, with_values
from owl_desktop.core.text import decode


class SettingsFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._seen: object = object()

    def has_changed(self) -> bool:
        """Since it was last asked."""
        try:
            facts = self._path.stat()
            stamp: object = facts.st_mtime_ns, facts.st_ctime_ns, facts.st_size, facts.st_ino
        except OSError:
            stamp = None
        changed, self._seen = stamp != self._seen, stamp
        return changed

    def read(self) -> dict[str, str]:
        """The settings that it names, as text that is known to be valid."""
        return self._parse(self._text())

    def write(self, key: str, text: str) -> None:
        """Changes one setting, and keeps the user's comments and order."""
        import tomlkit

        value = shown_value(with_values(Settings(), {key: text}), key)
        self._load(old := self._text())
        document = tomlkit.parse(old)
        spelling = next((name for name in document if _is_spelling_of(name, key)), key)
        document[spelling] = value
        self._parse(new := tomlkit.dumps(document))
        self._replace(new)

    def _text(self) -> str:
        try:
            return decode(self._path.read_bytes(), str(self._path))
        except FileNotFoundError:
            return ""
        except OSError as error:
            raise OwlError(f"Owl cannot read {self._path}: {error.strerror}.") from error

    def _load(self, text: str) -> dict[str, object]:
        try:
            return tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            hint = 'Each line should read like: idle_after = "10m"'
            raise OwlError(f"{self._path}: {error}. {hint}") from None

    def _parse(self, text: str) -> dict[str, str]:
        values = self._load(text)
        try:
            for name, value in values.items():
                if isinstance(value, dict | list):
                    raise OwlError(f"“{name}” is a table or a list, and a setting is one value.")
            texts = {name: str(value) for name, value in values.items()}
            _refuse_repeats(texts)
            with_values(Settings(), texts)
        except OwlError as error:
            raise OwlError(f"{self._path}: {error.message}") from None
        return texts

    def _replace(self, text: str) -> None:
        target = self._path.resolve()  # it may be a link into the user's dotfiles
        partial = target.with_name(f"{target.name}.partial")
        try:
            with partial.open("w", encoding="utf-8") as file:
                with suppress(FileNotFoundError):
                    shutil.copymode(target, partial)
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(target)
        except OSError as error:
            with suppress(OSError):
                partial.unlink()
            raise OwlError(f"Owl cannot write {self._path}: {error.strerror}.") from error


def _refuse_repeats(names: Iterable[str]) -> None:
    spellings: dict[str, str] = {}
    for name in names:
        if (first := spellings.setdefault(setting_key(name), name)) != name:
            raise OwlError(f"“{first}” and “{name}” are the same setting. Keep one of them.")


def _is_spelling_of(name: str, key: str) -> bool:
    try:
        return setting_key(name) == key
    except OwlError:
        return False
