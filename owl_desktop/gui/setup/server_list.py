"""The user's MCP servers, with a box to tick for each."""

from collections.abc import Iterable, Sequence

from PySide6.QtWidgets import QCheckBox, QWidget

from owl_desktop.control.kit import ListServers
from owl_desktop.core.errors import OwlError
from owl_desktop.core.kit import Item
from owl_desktop.core.text import joined
from owl_desktop.gui.context import Context
from owl_desktop.gui.theme import Tone
from owl_desktop.gui.widgets.labels import Label, literal
from owl_desktop.gui.widgets.layout import column


class ServerList(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._chosen: list[str] = []
        self._found: dict[str, str] = {}  # what each is, by its name
        self._boxes: list[QCheckBox] = []
        self._none = Label("The Account’s tool has none of yours.", Tone.MUTED, wrap=True)
        self._column = column(self._none, gap=6)
        self._column.setContentsMargins(0, 7, 0, 0)  # level with its label
        self.setLayout(self._column)

    def names(self) -> tuple[str, ...]:
        return tuple(self._chosen)

    def set_names(self, names: Iterable[str]) -> None:
        self._chosen = list(names)
        self._show()

    def look(self, account: str, path: str) -> None:
        self._context.link.send(ListServers(account, path), self._offer, self._offer)

    def _offer(self, servers: Sequence[Item] | OwlError) -> None:
        self._found = {} if isinstance(servers, OwlError) else {s.name: s.about for s in servers}
        self._show()

    def _show(self) -> None:
        """One that is chosen stays on show when it is gone, so that it can be unticked."""
        for box in self._boxes:
            box.hide()
            box.deleteLater()
        self._boxes = [self._box(name) for name in dict.fromkeys((*self._found, *self._chosen))]
        self._none.setVisible(not self._boxes)

    def _box(self, name: str) -> QCheckBox:
        box = QCheckBox(literal(joined(name, self._found.get(name, "not found"))))
        box.setAccessibleName(name)
        box.setChecked(name in self._chosen)
        box.toggled.connect(self._read_boxes)
        self._column.addWidget(box)
        return box

    def _read_boxes(self) -> None:
        self._chosen = [box.accessibleName() for box in self._boxes if box.isChecked()]
