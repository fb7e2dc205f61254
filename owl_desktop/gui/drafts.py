"""What was typed into forms and not sent. It outlasts the form, and a restart."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec
from PySide6.QtCore import QObject, QTimer

from owl_desktop.core.limits import MAX_UNSENT_FORMS
from owl_desktop.gui.kept_texts import KeptTexts, Texts

FIRST_JOB = "first job"  # begun at the first launch, and taken up by New Job
FIRST_RELEASE = ""  # the one draft that Owl 0.1 kept, as bare fields
_SAVE_AFTER_MS = 500
_MARK = "form "  # tells a form's entry from a bare field


class Drafts(QObject):
    """The fields of each form by its name, with the form that was changed last at the end."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.forms: dict[str, Texts] = {}
        self._is_loaded = False
        self._file = KeptTexts(path)
        self.failed = self._file.files.failed
        self._saving = QTimer(self, singleShot=True, interval=_SAVE_AFTER_MS)
        self._saving.timeout.connect(self._save)

    def load(self, then: Callable[[], object]) -> None:
        def take(texts: Texts) -> None:
            if not self._is_loaded:
                self.forms, self._is_loaded = _decoded(texts) | self.forms, True
            then()

        self._file.load(take)

    def keep(self, name: str, fields: Texts) -> None:
        """With no fields, the form is forgotten."""
        if fields != self.forms.get(name, {}):
            self.forms.pop(name, None)
            if fields:
                self.forms[name] = fields
            if not self._saving.isActive():
                self._saving.start()

    def close(self) -> None:
        if self._saving.isActive():
            self._saving.stop()
            self._save()
        self._file.files.close()

    def _save(self) -> None:
        if self._is_loaded:  # or what is in the file would be lost
            newest = list(self.forms.items())[-MAX_UNSENT_FORMS:]
            encode = msgspec.json.encode
            self._file.save({_MARK + name: encode(fields).decode() for name, fields in newest})


def _decoded(texts: Texts) -> dict[str, Texts]:
    bare = {name: text for name, text in texts.items() if not name.startswith(_MARK)}
    forms = {FIRST_RELEASE: bare} if bare else {}
    for name, text in texts.items():
        if name not in bare:
            with suppress(msgspec.DecodeError):
                forms[name.removeprefix(_MARK)] = msgspec.json.decode(text, type=Texts)
    return forms
