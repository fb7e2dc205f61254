"""A diff as one flat list: each file's heading, then its lines and cards if it is open."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, Qt
from PySide6.QtWidgets import QWidget

from owl_desktop.gui.diff.lines import CHANGED, CODE, DiffFile, Line, LineKind, Pair
from owl_desktop.gui.widgets.tables.model import Index

_ROOT = QModelIndex()
_ROLES = (Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.AccessibleDescriptionRole.value)


class Anchor(NamedTuple):
    """Lines of a file, by their numbers. With none, it is the file as a whole."""

    path: str
    first: int = 0
    last: int = 0
    old: bool = False  # the numbers are those of the old file


# A line by its place in the file's lines, two of them side by side, or a widget.
Item = int | Pair | QWidget


class Row(NamedTuple):
    file_number: int
    file: DiffFile
    item: Item | None  # None for the heading
    is_open: bool
    is_last: bool

    @property
    def places(self) -> list[int]:
        if isinstance(self.item, tuple):
            return [each for each in dict.fromkeys(self.item) if each is not None]
        return [self.item] if isinstance(self.item, int) else []

    @property
    def lines(self) -> list[Line]:
        return [self.file.lines[place] for place in self.places]

    @property
    def kind(self) -> LineKind | None:
        return next((line.kind for line in self.lines), None)


class DiffModel(QAbstractListModel):
    """Showing and folding take no time in proportion to the number of lines.

    Change the attributes, and then call `arrange`.
    """

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.files: list[DiffFile] = []
        self.folded: set[str] = set()
        self.read: set[str] = set()
        self.cards: list[tuple[Anchor, QWidget]] = []
        self.is_side_by_side = False
        self._shown: list[DiffFile] = []
        self._items: list[Sequence[Item]] = []
        self._starts = [0]
        self.card_rows: dict[QWidget, int] = {}

    def arrange(self) -> None:
        self.beginResetModel()
        cards = defaultdict(list)
        for anchor, card in self.cards:
            cards[anchor.path].append((anchor, card))
        self._shown = list(self.files)
        self._items = [self._items_of(file, cards[file.change.path]) for file in self.files]
        self._starts = [0, *accumulate(1 + len(items) for items in self._items)]
        self.card_rows = {
            card: start + 1 + items.index(card)
            for file, items, start in zip(self.files, self._items, self._starts, strict=False)
            for _, card in (cards[file.change.path] if items else ())
        }
        self.endResetModel()

    def number_of(self, path: str) -> int | None:
        return next((n for n, file in enumerate(self.files) if file.change.path == path), None)

    def heading_of(self, file_number: int) -> int:
        return self._starts[file_number]

    def row_of(self, file_number: int, place: int | None) -> int:
        """The row of one of a file's lines, or its heading if that line is not on show."""
        found = None if place is None else _find(self._items[file_number], place)
        return self._starts[file_number] + (0 if found is None else found + 1)

    def row(self, number: int) -> Row:
        file_number = bisect_right(self._starts, number) - 1
        offset, items = number - self._starts[file_number], self._items[file_number]
        item = items[offset - 1] if offset else None
        return Row(file_number, self._shown[file_number], item, bool(items), offset == len(items))

    def has_card(self, file: DiffFile, line: Line) -> bool:
        return any(
            anchor.path == file.change.path
            and anchor.first <= ((line.old if anchor.old else line.new) or -1) <= anchor.last
            for anchor, _ in self.cards
        )

    def starts_change(self, number: int) -> bool:
        file_number = bisect_right(self._starts, number) - 1
        if not (offset := number - self._starts[file_number]):
            return False
        item, lines = self._items[file_number][offset - 1], self._shown[file_number].lines
        place = (item[1] if item[0] is None else item[0]) if type(item) is tuple else item
        if type(place) is not int or lines[place].kind not in CHANGED:
            return False
        return not place or lines[place - 1].kind not in CHANGED

    def text_of(self, first: int, last: int, *, old: bool = False) -> str:
        """Rows for the clipboard: whole lines, however long, without their signs."""
        return "\n".join(self._texts(first, last, old))

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._starts[-1]

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in _ROLES or not index.isValid():
            return None
        row = self.row(index.row())
        change = row.file.change
        if role == Qt.ItemDataRole.AccessibleDescriptionRole:
            return ("expanded" if row.is_open else "collapsed") if row.item is None else None
        if row.item is None:
            read = ", read" * (change.path in self.read)
            return f"{row.file.name}, {change.status}, +{change.added} −{change.removed}{read}"
        if isinstance(row.item, QWidget):
            return row.item.accessibleName()
        return " | ".join(map(_spoken, row.lines))

    def _items_of(self, file: DiffFile, cards: list[tuple[Anchor, QWidget]]) -> Sequence[Item]:
        if file.change.path in self.folded:
            return ()
        is_split = self.is_side_by_side and file.has_two_sides
        rows: Sequence[Item] = file.pairs if is_split else range(len(file.lines))
        if not cards:
            return rows
        if file.change.binary:  # a card says more than the note that it cannot be shown
            return [card for _, card in cards]
        items, ends = list(rows), []
        for anchor, card in cards:
            place = file.place_of(anchor.last, old=anchor.old) if anchor.last else None
            found = None if place is None else _find(rows, place)
            ends.append((0 if found is None else found + 1, card))
        for end, card in sorted(ends, key=lambda each: each[0])[::-1]:
            items.insert(end, card)
        return items

    def _texts(self, first: int, last: int, old: bool) -> Iterator[str]:
        for number in range(self.row(first).file_number, self.row(last).file_number + 1):
            file, start = self._shown[number], self._starts[number]
            if first <= start:
                yield file.change.path
            for item in self._items[number][max(0, first - start - 1) : last - start]:
                place = item[not old] if isinstance(item, tuple) else item
                if isinstance(place, int) and file.lines[place].kind in CODE:
                    yield file.lines[place].text


def _find(items: Sequence[Item], place: int) -> int | None:
    if isinstance(items, range):
        return place if place in items else None
    for number, item in enumerate(items):
        if place in item if type(item) is tuple else item == place:
            return number
    return None


def _spoken(line: Line) -> str:
    if line.kind is LineKind.GAP:
        return line.offer
    return line.kind.value + line.shown if line.kind in CODE else line.shown
