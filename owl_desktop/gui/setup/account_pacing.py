"""Pacing in the Account's form: the offer, and a chart of the week's ceilings."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from owl_desktop.core import pacing
from owl_desktop.core.errors import OwlError
from owl_desktop.gui.setup.option_form import OptionForm
from owl_desktop.gui.theme import SMALL, Tone, colours, font, scaled
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.labels import Label
from owl_desktop.gui.widgets.layout import column, row

_WEEKLY, _SHARE = "weekly_ceiling", "daily_share"
_CHART_HEIGHT = 84
_GAP = 4


class WeekSteps(QWidget):
    """A bar for each day since the reset, as high as that day's ceiling."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The week's ceilings")
        self.setFont(font(SMALL))
        self.setFixedHeight(scaled(_CHART_HEIGHT))
        self.ceilings: list[float] = []

    def show_ceilings(self, ceilings: list[float]) -> None:
        self.ceilings = ceilings
        self.setAccessibleDescription(", ".join(f"{each:g}%" for each in ceilings))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        line, centre = self.fontMetrics().height(), Qt.AlignmentFlag.AlignCenter
        width, height = (self.width() + _GAP) / pacing.DAYS, self.height() - line - _GAP
        with QPainter(self) as painter:
            for day, ceiling in enumerate(self.ceilings):
                whole = QRectF(day * width, 0, width - _GAP, height)
                bar = whole.adjusted(0, height * (1 - ceiling / 100), 0, 0)
                painter.fillRect(whole, colours().wash(Tone.MUTED, 0.12))
                painter.fillRect(bar, colours().wash(Tone.ACCENT, 0.35))
                foot = QRectF(whole.left(), height - line - 2, whole.width(), line)
                painter.setPen(colours().text)
                painter.drawText(foot, centre, f"{ceiling:g}%")
                painter.setPen(colours().muted)
                painter.drawText(foot.translated(0, line + 2 + _GAP), centre, f"Day {day + 1}")


class Pacing(QWidget):
    """Follows the form's weekly ceiling and daily share as they are typed."""

    def __init__(self, form: OptionForm) -> None:
        super().__init__()
        self._form = form
        self.steps = WeekSteps()
        self.advice = Label(tone=Tone.MUTED, scale=SMALL, wrap=True)
        self.offer = Button("Pace the week", self._take_offer)
        line = row(self.advice, self.offer)
        line.setStretchFactor(self.advice, 1)
        self.setLayout(column(self.steps, line, gap=6))
        form.typed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        try:
            weekly, share = self._form.value(_WEEKLY), self._form.value(_SHARE)
        except OwlError:  # half typed; saving says what is wrong with it
            return
        days_left = reversed(range(pacing.DAYS))
        self.steps.show_ceilings([pacing.paced_ceiling(weekly, share, days) for days in days_left])
        can_rise = weekly < pacing.OFFERED_WEEKLY
        self.offer.setVisible(not share or can_rise)
        self.offer.set_label(f"Raise to {pacing.OFFERED_WEEKLY}%" if share else "Pace the week")
        unused = f"Owl leaves {100 - weekly:g}% unused on the last day"
        if not share:
            self.advice.setText(f"Owl may spend up to {weekly:g}% in the first nights. {unused}.")
        elif can_rise:
            self.advice.setText(f"{unused}. With a daily share, the week’s ceiling can be higher.")
        else:
            self.advice.setText("The ceiling on each day since the week’s reset.")

    def _take_offer(self) -> None:
        form = self._form
        try:
            weekly, share = form.value(_WEEKLY), form.value(_SHARE)
        except OwlError as error:
            form.show_error(error)
            return
        form.set_value(_SHARE, share or pacing.OFFERED_SHARE)
        form.set_value(_WEEKLY, max(weekly, pacing.OFFERED_WEEKLY))
