"""The list of pages with their counts, and a meter for each Account."""

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QFrame, QSizePolicy, QWidget

from owl_desktop.control.accounts import AccountView
from owl_desktop.control.snapshot import Snapshot
from owl_desktop.core.jobs import JobState
from owl_desktop.gui.context import PageName
from owl_desktop.gui.icons import ICON_SIZE, paint_icon
from owl_desktop.gui.theme import HEADING, SMALL, Tone, colours, font
from owl_desktop.gui.widgets.labels import ElidedLabel, Glyph, Label, tooltip
from owl_desktop.gui.widgets.layout import STRETCH, column, row
from owl_desktop.gui.widgets.pills import Badge, paint_pill, pill_size
from owl_desktop.gui.widgets.tables.cells import paint_text
from owl_desktop.gui.widgets.usage_bar import Usage, UsageBar

_WIDTH = 208
_MOST_METERS = 4
_ICONS = {
    PageName.QUEUE: "queue",
    PageName.REVIEW: "review",
    PageName.NEEDS_YOU: "alert",
    PageName.HISTORY: "history",
    PageName.ACCOUNTS: "accounts",
    PageName.PROJECTS: "folder",
    PageName.SIMULATOR: "flask",
    PageName.SETTINGS: "settings",
}


class Sidebar(QFrame):
    page_chosen = Signal(object)
    quit_chosen = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setFixedWidth(_WIDTH)
        brand = row(Glyph("owl", size=24), Label("Owl", scale=HEADING, bold=True), STRETCH)
        brand.setContentsMargins(10, 8, 0, 16)
        whole = column(brand, gap=3)
        self.entries = {page: self._entry(page, number) for number, page in enumerate(PageName, 1)}
        for page, entry in self.entries.items():
            if page is PageName.ACCOUNTS:
                whole.addSpacing(14)
            whole.addWidget(entry)
        whole.addStretch(1)
        self.meters = [_Meter() for _ in range(_MOST_METERS)]
        self.finder = _Entry("Find", "search", "Ctrl+K")
        self.quit = _Entry("Quit", "power", "Ctrl+Q")
        self.quit.clicked.connect(self.quit_chosen)
        for meter in self.meters:
            whole.addWidget(meter)
        whole.addLayout(row(self.finder, self.quit, gap=0))
        whole.setContentsMargins(10, 14, 10, 12)
        self.setLayout(whole)

    def _entry(self, page: PageName, number: int) -> "_Entry":
        entry = _Entry(page, _ICONS[page], f"Ctrl+{number}")
        entry.setCheckable(True)
        entry.setAutoExclusive(True)
        entry.clicked.connect(lambda: self.page_chosen.emit(page))
        return entry

    def refresh(self, snapshot: Snapshot) -> None:
        self.entries[PageName.QUEUE].set_count(len(snapshot.world.queue), Tone.MUTED)
        self.entries[PageName.REVIEW].set_count(
            len(snapshot.in_state(JobState.REVIEW)), Tone.ACCENT
        )
        self.entries[PageName.NEEDS_YOU].set_count(len(snapshot.stuck), Tone.WARNING)
        accounts = snapshot.accounts()
        for number, meter in enumerate(self.meters):
            meter.setVisible(number < len(accounts))
            if number < len(accounts):
                meter.show_account(accounts[number])


class _Entry(QAbstractButton):
    def __init__(self, text: str, icon: str, keys: str) -> None:
        super().__init__()
        self._icon = icon
        self.badge = Badge("")
        self.setText(text)
        self.setAccessibleName(text)
        self.setToolTip(tooltip(f"{text} ({keys})"))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def set_count(self, count: int, tone: Tone) -> None:
        if (badge := Badge(f"{count:,}" if count else "", tone)) != self.badge:
            self.badge = badge
            self.setAccessibleDescription(badge.text)
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 17)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, chosen, height = colours(), self.isChecked(), self.height()
        ground = theme.wash(Tone.MUTED, 0.1 if self.underMouse() else 0)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.wash(Tone.ACCENT, 1 if self.hasFocus() else 0))
            painter.setBrush(theme.wash(Tone.ACCENT) if chosen else ground)
            painter.drawRoundedRect(self.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 7, 7)
            colour = theme.accent if chosen else theme.muted
            paint_icon(painter, self._icon, QRect(14, 0, ICON_SIZE, height), colour)
            pill = pill_size(self.badge.text).width() if self.badge.text else 0
            room = self.rect().adjusted(42, 0, -pill - 10, 0)
            tone = Tone.ACCENT if chosen else Tone.TEXT
            paint_text(painter, room, self.text(), font(bold=chosen), tone)
            if pill:
                paint_pill(painter, QRect(self.width() - pill - 8, 0, pill, height), self.badge)


class _Meter(QWidget):
    """Shows whichever of an Account's limits is nearest."""

    def __init__(self) -> None:
        super().__init__()
        self.name = ElidedLabel(tone=Tone.MUTED, scale=SMALL)
        self.figure = Label(tone=Tone.MUTED, scale=SMALL)
        self.bar = UsageBar("Usage")
        top = row(self.name, self.figure)
        top.setStretch(0, 1)
        lines = column(top, self.bar, gap=3)
        lines.setContentsMargins(12, 0, 10, 9)
        self.setLayout(lines)

    def show_account(self, account: AccountView) -> None:
        limits = _limits(account)
        known = [
            (usage.ceiling - usage.percent, what)
            for what, usage in limits.items()
            if usage.percent is not None
        ]
        what = min(known)[1] if known else next(iter(limits))
        usage = limits[what]
        self.name.setText(account.name)
        self.figure.setText(usage.figure)
        self.bar.set_usage(usage)
        self.bar.setAccessibleName(f"Usage of {account.name}")
        lines = (
            f"Use of {name}: {each.figure}; ceiling {each.ceiling:g}%"
            for name, each in limits.items()
        )
        self.setToolTip(tooltip("\n".join(lines)))


def _limits(account: AccountView) -> dict[str, Usage]:
    limits = {each.window.words: Usage(each.percent, each.ceiling) for each in account.windows}
    if account.daily_usd:
        spent = 100 * account.spent_usd / account.daily_usd
        limits[f"${account.daily_usd:.2f} a day"] = Usage(spent, 100)
    return limits
