"""The files that go with a prompt or a reply: pasted, dropped or browsed for."""

import secrets
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QObject, QSize, Qt, Signal
from PySide6.QtGui import (
    QDropEvent,
    QGuiApplication,
    QImage,
    QImageReader,
    QKeyEvent,
    QKeySequence,
    QPixmap,
    QResizeEvent,
)
from PySide6.QtWidgets import QFileDialog, QGridLayout, QPlainTextEdit, QWidget

from owl_desktop.core.errors import OwlError
from owl_desktop.core.limits import MAX_ATTACHMENTS
from owl_desktop.gui.context import Context
from owl_desktop.gui.theme import SMALL, Tone, scaled
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.labels import ElidedLabel, Glyph, Label
from owl_desktop.gui.widgets.layout import column, row
from owl_desktop.system.encoding import path_as_text, path_on_disk

_TWO_COLUMNS_WIDTH = 440
_THUMBNAIL = QSize(28, 28)
_HINT = "Or paste or drop a file."


class AttachmentBar(QWidget):
    """Sits below `box`, and takes the files and images that are pasted or dropped into it.

    It holds only paths. Owl copies the files when the command that names them is sent.
    """

    changing = Signal()  # just before its height may change
    changed = Signal()

    def __init__(
        self,
        context: Context,
        box: QPlainTextEdit,
        sift: Callable[[Iterable[str]], list[str]] = list,
    ) -> None:
        """`sift` may take pasted or dropped files for the box, and returns the others."""
        super().__init__()
        self._context, self._box, self._sift = context, box, sift
        self._chips: dict[str, _Chip] = {}  # by path
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(16)
        self._grid.setVerticalSpacing(2)
        self._columns = 1
        self.browse = Button("Attach…", self._browse, kind="quiet", icon="plus")
        self.hint = ElidedLabel(_HINT, Tone.MUTED, scale=SMALL)
        line = row(self.browse, self.hint)
        line.setStretch(1, 1)
        self.setLayout(column(self._grid, line, gap=2))
        self.setFocusProxy(self.browse)
        self.setAcceptDrops(True)
        for watched in (self, box, box.viewport()):
            watched.installEventFilter(self)

    def files(self) -> tuple[str, ...]:
        return tuple(self._chips)

    def set_files(self, files: Iterable[str]) -> None:
        wanted = list(dict.fromkeys(files))
        if len(wanted) > MAX_ATTACHMENTS:
            self._complain(OwlError(f"A Job may have {MAX_ATTACHMENTS} files, so none was added."))
        elif wanted != list(self._chips):
            self.changing.emit()
            self._lay_out(wanted)
            self.hint.setText(_HINT)
            self.hint.set_tone(Tone.MUTED)
            self.changed.emit()

    def _lay_out(self, files: list[str]) -> None:
        for file, chip in self._chips.items():
            self._grid.removeWidget(chip)
            if file not in files:
                chip.hide()
                chip.deleteLater()
        self._chips = {file: self._chips.get(file) or self._new_chip(file) for file in files}
        for place in (0, 1):
            self._grid.setColumnStretch(place, int(place < self._columns))
        before: QWidget = self._box
        for number, chip in enumerate(self._chips.values()):
            self._grid.addWidget(chip, *divmod(number, self._columns))
            if before.window() is chip.window():
                self.setTabOrder(before, chip.remove)
            before = chip.remove

    def resizeEvent(self, event: QResizeEvent) -> None:
        if (columns := 2 if self.width() >= scaled(_TWO_COLUMNS_WIDTH) else 1) != self._columns:
            self._columns = columns
            self._lay_out(list(self._chips))

    def _new_chip(self, file: str) -> "_Chip":
        chip = _Chip(file)
        chip.remove.clicked.connect(partial(self._remove, file))
        self._context.background.run(partial(_thumbnail, file), chip.show_picture)
        return chip

    def _add(self, *files: str) -> None:
        self.set_files((*self._chips, *map(path_as_text, files)))

    def _remove(self, file: str) -> None:
        self._box.setFocus()
        self.set_files(each for each in self._chips if each != file)

    def _complain(self, error: OwlError) -> None:
        self.hint.setText(error.message)
        self.hint.set_tone(Tone.DANGER)

    def _browse(self) -> None:
        dialog = QFileDialog(self, "Attach files", str(Path.home()))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
        dialog.filesSelected.connect(self._take_chosen)
        dialog.open()

    def _take_chosen(self, files: list[str]) -> None:
        self._add(*files)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QDropEvent):  # entering and moving are drop events too
            if not self._wants(event.mimeData()):
                return False
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would delete the user's file
            event.accept()
            if event.type() is QEvent.Type.Drop:
                self._take(event.mimeData())
            return True
        if not (isinstance(event, QKeyEvent) and event.type() is QEvent.Type.KeyPress):
            return False
        if not event.matches(QKeySequence.StandardKey.Paste):
            return False
        pasted = QGuiApplication.clipboard().mimeData()
        if is_wanted := pasted is not None and self._wants(pasted):
            self._take(pasted)
        return is_wanted

    def _wants(self, data: QMimeData) -> bool:
        """A spreadsheet offers a picture of its cells beside their text, and the text is meant."""
        is_picture = data.hasImage() and (data.hasUrls() or not data.text().strip())
        return not self._box.isReadOnly() and (is_picture or bool(local_files(data)))

    def _take(self, data: QMimeData) -> None:
        if files := local_files(data):
            images = [file for file in files if _is_image(file)]
            self._add(*images, *self._sift(file for file in files if file not in images))
        else:
            save = partial(_save, QImage(data.imageData()), self._context.paths.pasted)
            self._context.background.run(save, self._add, self._complain)


class _Chip(QWidget):
    def __init__(self, file: str) -> None:
        super().__init__()
        name = Path(file).name
        self._glyph, self._picture = Glyph("file"), Label()
        self._glyph.setFixedSize(_THUMBNAIL)
        self._picture.setFixedSize(_THUMBNAIL)
        self._picture.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.remove = Button(f"Remove {name}", kind="tool", icon="close", icon_only=True)
        line = row(self._glyph, self._picture, ElidedLabel(name), self.remove, gap=6)
        line.setStretch(2, 1)
        self.setLayout(line)
        self._picture.hide()

    def show_picture(self, image: QImage) -> None:
        if not image.isNull():
            image.setDevicePixelRatio(2)
            self._picture.setPixmap(QPixmap.fromImage(image))
            self._glyph.hide()
            self._picture.show()


def local_files(data: QMimeData) -> list[str]:
    return [url.toLocalFile() for url in data.urls() if url.isLocalFile()]


def _is_image(file: str) -> bool:
    return Path(file).suffix.lower() in (".png", ".jpg", ".jpeg", ".gif", ".webp")


def _save(image: QImage, folder: Path) -> str:
    file = folder / secrets.token_hex(8) / time.strftime("pasted-%H%M%S.png")
    file.parent.mkdir(parents=True)
    if not image.save(str(file)):
        raise OwlError("The image could not be saved.")
    return str(file)


def _thumbnail(file: str) -> QImage:
    """Twice the size, for a dense screen."""
    path = Path(path_on_disk(file))
    if not (_is_image(file) and path.is_file()):
        return QImage()
    image = QImageReader(str(path)).read()
    modes = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
    return image if image.isNull() else image.scaled(_THUMBNAIL * 2, *modes)
