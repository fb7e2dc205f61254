"""Says so where Owl cannot keep the machine awake."""

from PySide6.QtCore import Slot

from owl_desktop.control.evening import GetSleepRisk
from owl_desktop.core.evening.checklist import staying_awake
from owl_desktop.core.evening.records import Level
from owl_desktop.gui.context import Context
from owl_desktop.gui.theme import Tone
from owl_desktop.gui.widgets.feedback import Banner


class SleepBanner(Banner):
    """Hidden while all is well, or the user has turned `keep_awake` off."""

    def __init__(self, context: Context, *, only_with_jobs: bool = True) -> None:
        super().__init__("", Tone.WARNING, "warning")
        self._link, self._only_with_jobs = context.link, only_with_jobs
        self._risk: str | None = None
        self.hide()
        context.link.changed.connect(self._refresh)
        context.link.send(GetSleepRisk(), self._take_risk)

    def _take_risk(self, risk: str | None) -> None:
        self._risk = risk
        self._refresh()

    @Slot()
    def _refresh(self) -> None:
        world = self._link.snapshot.world
        point = staying_awake(world, self._risk)
        matters = world.settings.keep_awake and bool(world.queue or not self._only_with_jobs)
        shows = matters and point.level is not Level.OK
        if shows:
            self.label.setText(point.text)
        self.setVisible(shows)
