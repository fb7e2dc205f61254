from functools import partial
from pathlib import Path

from owl_desktop.core.errors import OwlError
from owl_desktop.core.settings import Settings, with_values
from owl_desktop.engine.steps import Promise, Steps
from owl_desktop.store.settings_file import SettingsFile
from owl_desktop.store.store import Store

_LAST_GOOD = "last_good_settings"


class LiveSettings:
    """The settings in force: those of config.toml, or the last good ones while it is broken."""

    def __init__(self, path: Path, store: Store, steps: Steps) -> None:
        self._file = SettingsFile(path)
        self._store = store
        self._steps = steps
        self._last_write: Promise[None] | None = None
        with store.transaction():
            self._texts = store.singleton(_LAST_GOOD, dict[str, str])
        self.current = with_values(Settings(), self._texts)
        self.problem: str | None = None

    def refresh(self) -> None:
        if self._file.has_changed():
            self._read()

    async def set(self, key: str, text: str) -> None:
        """Writes the file on another thread. Writes keep their order, so that the last one wins."""
        earlier, written = self._last_write, Promise[None]()
        self._last_write = written
        try:
            if earlier:
                await earlier
            await self._steps.elsewhere(partial(self._file.write, key, text))
        finally:
            written.settle(None)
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
