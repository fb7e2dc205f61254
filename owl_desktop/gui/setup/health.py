"""The findings of `owl doctor`, and the tidying of `owl gc`."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from owl_desktop.control.app import Collected, CollectGarbage, Finding, RunDoctor
from owl_desktop.core.errors import OwlError
from owl_desktop.gui.context import Context
from owl_desktop.gui.remedies import RemedyButton
from owl_desktop.gui.theme import SMALL, Tone, scaled
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.feedback import Banner, Busy
from owl_desktop.gui.widgets.labels import Label
from owl_desktop.gui.widgets.layout import STRETCH, Divider, column, holder, row, scrolling
from owl_desktop.gui.widgets.opening import open_place
from owl_desktop.gui.widgets.pills import Pill

_LEVELS = {  # the worst first
    "problem": ("Problem", Tone.DANGER),
    "warning": ("Warning", Tone.WARNING),
    "ok": ("Fine", Tone.GOOD),
}
_LEVEL_WIDTH = 76
_SUBJECT_WIDTH = 170


class HealthTab(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.outcome, self.busy = Banner(), Busy()
        self.examine = Button("Check again", self._examine, keys="Ctrl+R")
        about = "Remove the worktrees, old logs and expired work of finished Jobs"
        self.tidy = Button("Free disk space", self._tidy, keys="Ctrl+G", tip=about)
        about = "Also delete the branches of accepted Jobs, if their base has all of the work"
        self.tidy_branches = Button("Delete merged branches", lambda: self._tidy(True), tip=about)
        logs = Button("Open logs", lambda: open_place(context, context.paths.logs), keys="Ctrl+O")
        self.findings = scrolling(QWidget())
        self.findings.setAccessibleName("Findings")
        self.findings.setFocusPolicy(self.examine.focusPolicy())
        buttons = row(self.busy, STRETCH, logs, self.tidy_branches, self.tidy, self.examine)
        self.setLayout(column(self.findings, self.outcome, buttons))
        self.outcome.hide()

    def showEvent(self, event: QShowEvent) -> None:
        self._examine()

    def _begin(self, doing: str) -> bool:
        """One thing at a time."""
        is_free = self.busy.isHidden()
        if is_free:
            self.outcome.hide()
            self.busy.start(doing)
        return is_free

    def _examine(self) -> None:
        if self._begin("Looking at this machine…"):
            self._context.link.send(RunDoctor(), self._show_findings, self._fail)

    def _show_findings(self, findings: tuple[Finding, ...]) -> None:
        self.busy.stop()
        ordered = sorted(findings, key=lambda each: list(_LEVELS).index(each.level))
        parts = [
            part for each in ordered for part in (_finding_row(self._context, each), Divider())
        ]
        content = holder(column(*parts[:-1], STRETCH, gap=0))
        self.findings.setWidget(content)
        content.setAutoFillBackground(False)

    def _tidy(self, branches: bool = False) -> None:
        if self._begin("Freeing disk space…"):
            self._context.link.send(CollectGarbage(branches), self._show_collected, self._fail)

    def _show_collected(self, collected: Collected) -> None:
        lines = [collected.summary, *collected.problems]
        self._end("\n".join(lines), Tone.WARNING if collected.problems else Tone.GOOD)

    def _fail(self, error: OwlError) -> None:
        self._end(error.message, Tone.DANGER)

    def _end(self, text: str, tone: Tone) -> None:
        self.busy.stop()
        self.outcome.set(text, tone)
        self.outcome.show()


def _finding_row(context: Context, finding: Finding) -> QWidget:
    level = holder(row(Pill(*_LEVELS[finding.level]), STRETCH))
    level.setFixedWidth(scaled(_LEVEL_WIDTH))
    subject = Label(finding.subject, bold=True, wrap=True)
    subject.setFixedWidth(scaled(_SUBJECT_WIDTH))
    tone = Tone.MUTED if finding.level == "ok" else Tone.TEXT
    text = Label(finding.text, tone, scale=SMALL, wrap=True, selectable=True)
    line = row(level, subject, text, RemedyButton(context, finding.remedy))
    line.setStretchFactor(text, 1)
    line.setContentsMargins(0, 10, 8, 10)
    return holder(line)
