"""Fetches a Job's diff and parses it, again whenever it may have changed."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from owl_desktop.control.jobs import JobDetail
from owl_desktop.control.review import GetFileText, GetReading, MarkRead
from owl_desktop.core.errors import OwlError
from owl_desktop.core.review.records import FileKind, Reading, ReviewFile
from owl_desktop.core.work import FileDiff
from owl_desktop.gui.context import Context
from owl_desktop.gui.diff.lines import DiffFile, parse_file

_FOLLOW_MS = 4000
_CONFLICTED = "The base changed these lines too, so the old side shows the conflict."

_Parsed = dict[str, tuple[FileDiff | None, DiffFile]]  # by path; None for a file outside the diff


class DiffSource(QObject):
    """One request is in flight at a time. An answer that has been overtaken is dropped."""

    loaded = Signal(object, object)  # the Reading, and its DiffFiles
    failed = Signal(object)

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self._context = context
        self._job: JobDetail | None = None
        self._parsed: _Parsed = {}
        self._request: object = None
        self._is_overtaken = self._is_watched = False
        self._edits_known = context.link.snapshot.review_edits
        self.reading: Reading | None = None
        self.since_review: bool | None = None
        self.ignore_space = False
        self._follow = QTimer(self, singleShot=True, interval=_FOLLOW_MS)
        self._follow.timeout.connect(self.load)

    def set_job(self, job: JobDetail | None) -> None:
        self._job = job
        if job is None:
            self.reading = self.since_review = self._request = None
            self._parsed = {}
        self.load()

    def set_watched(self, is_watched: bool) -> None:
        """The changes of a Job at work are followed only while someone can see them."""
        self._is_watched = is_watched
        if not is_watched:
            self._follow.stop()

    def load(self) -> None:
        self._follow.stop()
        self._is_overtaken = self._request is not None
        if self._job and not self._is_overtaken:
            request = self._request = object()
            command = GetReading(
                id=self._job.id, since_review=self.since_review, ignore_space=self.ignore_space
            )
            self._context.link.send(
                command, partial(self._parse, request), partial(self._take, request)
            )

    def follow_edits(self, count: int) -> None:
        """Takes the snapshot's count of edits to comments and marks."""
        if count > self._edits_known:
            self._edits_known = count
            self.load()

    def mark(self, path: str, is_read: bool) -> None:
        """The screen shows the mark already, so it is no reason to fetch the diff again."""
        files = self.reading.files if self.reading else ()
        digest = next((each.digest for each in files if each.diff.change.path == path), None)
        if self._job and digest:
            self._edits_known += 1
            self._overtake()
            command = MarkRead(id=self._job.id, path=path, read=is_read, digest=digest)
            self._context.link.send(command, on_error=self._unmark)

    def read_start(self, path: str, count: int, then: Callable[[Sequence[str]], None]) -> None:
        if not (self._job and self.reading):
            then(())
            return
        command = GetFileText(id=self._job.id, path=path, commit=self.reading.after, last=count)
        self._context.link.send(command, lambda text: then(text.lines), lambda _: then(()))

    def is_current(self, reading: Reading | None, file: DiffFile) -> bool:
        if not (reading and self.reading and reading.after == self.reading.after):
            return False
        return self._parsed.get(file.change.path, (None, file))[1] is file

    def keep(self, file: DiffFile) -> None:
        """A file that shows more lines stays so until it changes."""
        path = file.change.path
        self._parsed = self._parsed | {path: (self._parsed.get(path, (None,))[0], file)}
        self._overtake()

    def _overtake(self) -> None:
        """An answer that is on its way would undo on screen what the user has just done."""
        self._is_overtaken = self._request is not None

    def _unmark(self, error: OwlError) -> None:
        self._edits_known -= 1
        self.load()
        self._context.link.refused.emit(error)

    def _parse(self, request: object, reading: Reading) -> None:
        is_same = self.reading is not None and self.reading.after == reading.after
        known = self._parsed if is_same else {}
        take = partial(self._take, request)
        self._context.background.run(lambda: (reading, _parse_new(reading, known)), take, take)

    def _take(self, request: object, result: tuple[Reading, _Parsed] | OwlError) -> None:
        if request is not self._request:
            return
        self._request = None
        if self._is_overtaken:
            self.load()
            return
        if isinstance(result, OwlError):
            self.failed.emit(result)
        else:
            self.reading, self._parsed = result
            self.loaded.emit(self.reading, [file for _, file in self._parsed.values()])
        if self._is_watched and self._job and self._job.run and not self._job.run.frozen:
            self._follow.start()


def _parse_new(reading: Reading, known: _Parsed) -> _Parsed:
    parsed: _Parsed = {}
    for each in reading.files:
        path = each.diff.change.path
        is_known = path in known and known[path][0] == each.diff
        parsed[path] = known[path] if is_known else (each.diff, _parse(each))
    outside = {path: pair for path, pair in known.items() if pair[0] is None}
    return parsed | {path: pair for path, pair in outside.items() if path not in parsed}


def _parse(file: ReviewFile) -> DiffFile:
    is_generated = file.kind is not FileKind.CODE
    return parse_file(file.diff, is_generated=is_generated, note=_CONFLICTED * file.conflicted)
