from pathlib import Path

from owl_desktop.core.errors import OwlError
from owl_desktop.core.settings import Settings, with_values
from owl_desktop.store.settings_file import SettingsFile
from owl_desktop.store.store import Store

_LAST_GOOD = "last_good_settings"


class LiveSettings:
    """The settings in force: those of config.toml, or the last good ones while it is broken."""

    def __init__(self, path: Path, store: Store) -> None:
        self._file = SettingsFile(path)
        self._store = store
        with store.transaction():
            self._texts = store.singleton(_LAST_GOOD, dict[str, str])
        self.current = with_values(Settings(), self._texts)
        self.problem: str | None = None

    def refresh(self) -> None:
        if self._file.has_changed():
            self._read()

    def set(self, key: str, text: str) -> None:
        self._file.write(key, text)
        self._read()

    def _read(self) -> None:
        try:
            texts = self._file.read()
        except OwlError as error:
            self.problem = f"{error.message} The last good settings are in force."
            return
        self.current, self.problem = with_values(Settings(), texts), None
        if texts != self._texts:
            self._store.set_singleton(_LAST_GOOD, texts)
            self._texts = texts
