"""Lands the ready Jobs, or rehearses all that are in review."""

from functools import partial

from PySide6.QtWidgets import QSizePolicy

from owl_desktop.control.snapshot import Snapshot
from owl_desktop.core.evidence.verdict import Verdict, evidence_of, verdict_of
from owl_desktop.core.jobs import JobState
from owl_desktop.core.landing.lineups import lineups
from owl_desktop.core.text import counted
from owl_desktop.gui.context import Context
from owl_desktop.gui.landing import progress
from owl_desktop.gui.landing.commands import Lander, rehearse
from owl_desktop.gui.landing.dialog import LandDialog
from owl_desktop.gui.landing.progress_line import ProgressLine
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.layout import column
from owl_desktop.gui.widgets.page import LiveWidget


class LandingBar(LiveWidget):
    """The page gives `rehearse` a place of its own, since the two buttons do not fit in a row."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._lander = Lander(context, self)
        self._lander.changed.connect(self._follow_lander)
        self._progress = ProgressLine(context)
        self.land = Button("Land", self._open, kind="primary", keys="Ctrl+L")
        self.land.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.rehearse = Button(
            "Rehearse now",
            partial(rehearse, context),
            keys="Ctrl+T",
            tip="Check the Jobs in review together, and change no branch",
        )
        self.setLayout(column(self._progress, self.land, gap=8))

    def refresh(self, snapshot: Snapshot) -> None:
        world, result = snapshot.world, self._lander.result
        landing = self._lander.progress or progress.of_landing(snapshot)
        under_way = landing or progress.of_rehearsals(snapshot)
        self._progress.show_progress(under_way)
        jobs = snapshot.in_state(JobState.REVIEW)
        ready = sum(verdict_of(evidence_of(job, world)) is Verdict.READY for job in jobs)
        if result:
            self.land.set_label("Show result", "The last landing's warnings and refusals")
        else:
            self.land.set_label(f"Land {counted(ready, 'Job')}…", "See the plan for the ready Jobs")
        self.land.setVisible(bool(result or ready) and not landing)
        self.rehearse.setVisible(any(lineups(world)) and not under_way)

    def _follow_lander(self) -> None:
        self.refresh(self.context.link.snapshot)

    def _open(self) -> None:
        LandDialog(self.window(), self.context, self._lander).open()
