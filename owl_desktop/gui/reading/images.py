"""Changed images, before and after. Each is fetched when its file first comes into view."""

from functools import partial

from PySide6.QtCore import QBuffer, QByteArray, QObject, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QImageReader, QPixmap
from PySide6.QtWidgets import QWidget

from owl_desktop.control.jobs import JobDetail
from owl_desktop.control.review import GetFileBytes
from owl_desktop.core.errors import OwlError
from owl_desktop.core.review.records import Reading, Side
from owl_desktop.core.work import FileChange
from owl_desktop.gui.context import Context
from owl_desktop.gui.diff.model import Anchor
from owl_desktop.gui.diff.view import DiffView
from owl_desktop.gui.theme import SMALL, Tone
from owl_desktop.gui.widgets.labels import Label
from owl_desktop.gui.widgets.layout import STRETCH, column, row

_FORMATS = ("png", "jpg", "jpeg", "gif", "bmp", "webp", "ico")
_LARGEST = QSize(290, 290)  # two fit the smallest window


class Images(QObject):
    cards_changed = Signal()

    def __init__(self, context: Context, view: DiffView) -> None:
        super().__init__(view)
        self._context, self._view = context, view
        self._shown: tuple[int, str, str] | None = None  # the Job, and the two commits
        self.cards: list[tuple[Anchor, QWidget]] = []
        later = QTimer(self, singleShot=True)
        later.timeout.connect(self._add_those_in_view)
        view.moved.connect(later.start)

    def show_reading(self, job: JobDetail | None, reading: Reading | None) -> None:
        shown = (job.id, reading.before, reading.after) if job and reading else None
        if shown != self._shown:
            self._shown, gone, self.cards = shown, self.cards, []
            self.cards_changed.emit()
            for _, card in gone:
                card.hide()
                card.deleteLater()

    def _add_those_in_view(self) -> None:
        if self._shown is None:
            return
        job_id, before, after = self._shown
        known = {anchor.path for anchor, _ in self.cards}
        for each in map(self._view.diff.row, self._view.rows_in_view()):
            change = each.file.change
            if each.lines and _is_image(change) and change.path not in known:
                sides = []
                if change.status != "added":
                    path = change.old_path or change.path
                    sides.append(GetFileBytes(id=job_id, path=path, side=Side.OLD, commit=before))
                if change.status != "deleted":
                    sides.append(GetFileBytes(id=job_id, path=change.path, commit=after))
                card = QWidget()
                card.setAccessibleName("The image")
                card.setLayout(row(*(_Picture(self._context, side) for side in sides), STRETCH))
                self.cards.append((Anchor(change.path), card))
        self.cards_changed.emit()


class _Picture(QWidget):
    def __init__(self, context: Context, wanted: GetFileBytes) -> None:
        super().__init__()
        self._context, self._path = context, wanted.path
        self._side = "Before" if wanted.side is Side.OLD else "After"
        self._caption = Label(self._side, Tone.MUTED, scale=SMALL, bold=True)
        self._image = Label(tone=Tone.MUTED)
        self._image.setProperty("picture", True)
        self.setLayout(column(self._caption, row(self._image, STRETCH), STRETCH, gap=4))
        self.setMinimumWidth(_LARGEST.width() // 2)
        context.link.send(wanted, self._decode, self._fail)

    def _decode(self, data: bytes) -> None:
        work = partial(_decoded, data, self._path, self.devicePixelRatio())
        self._context.background.run(work, self._show, self._fail)

    def _show(self, result: tuple[QImage, QSize]) -> None:
        image, size = result
        self._caption.setText(f"{self._side} · {size.width()} × {size.height()}")
        self._image.setPixmap(QPixmap.fromImage(image))

    def _fail(self, error: OwlError) -> None:
        self._image.setText(error.message)


def _suffix(path: str) -> str:
    return path.rpartition(".")[2].lower()


def _is_image(change: FileChange) -> bool:
    return change.binary and _suffix(change.path) in _FORMATS


def _decoded(data: bytes, path: str, ratio: float) -> tuple[QImage, QSize]:
    """Only as what its name says: by its content it could be an SVG, which loads other files."""
    buffer = QBuffer()
    buffer.setData(QByteArray(data))
    reader = QImageReader(buffer, _suffix(path).encode())
    reader.setAutoDetectImageFormat(False)
    image = reader.read() if _suffix(path) in _FORMATS else QImage()
    if image.isNull():
        raise OwlError("This image cannot be shown.")
    size, fit = image.size(), Qt.AspectRatioMode.KeepAspectRatio
    room = size.boundedTo(_LARGEST) * ratio
    image = image.scaled(room, fit, Qt.TransformationMode.SmoothTransformation)
    image.setDevicePixelRatio(ratio)
    return image, size
