"""The evidence as lines to click, and where each of them leads."""

from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy, QWidget

from owl_desktop.core.evidence.findings import Code, Finding
from owl_desktop.core.evidence.verdict import MARKS, Evidence, Level
from owl_desktop.core.evidence.wording import has_more
from owl_desktop.gui.theme import SMALL, Tone
from owl_desktop.gui.widgets.buttons import action
from owl_desktop.gui.widgets.labels import BreakingLabel, Label
from owl_desktop.gui.widgets.layout import column, row

LEVEL_TONES = {
    Level.GOOD: Tone.GOOD,
    Level.NOTE: Tone.MUTED,
    Level.CAUTION: Tone.WARNING,
    Level.BAD: Tone.DANGER,
}
_MOST_IN_A_MENU = 15
_ABOUT_OMISSIONS = (
    Code.FILES_LEFT_OUT,
    Code.FILES_IN_HISTORY,
    Code.WORK_SET_ASIDE,
    Code.SUBMODULE_UNPUSHED,
)
_ONLY_OUTPUT = (Code.CHECKS_PASSED, Code.OLD_TESTS_PASS)


class Place(Enum):
    TEST = auto()
    FILE = auto()
    CHANGED_TESTS = auto()
    OUTPUT = auto()
    LEFT_OUT = auto()
    JOB = auto()


class Lead(NamedTuple):
    place: Place
    label: str
    finding: Finding
    name: str = ""  # of the test, the file or the Job


def leads_of(finding: Finding) -> list[Lead]:
    """The most telling first. There is always one."""
    if finding.code in _ABOUT_OMISSIONS:
        return [Lead(Place.LEFT_OUT, "Show what is left out", finding)]
    output = Lead(Place.OUTPUT, "Show all the details", finding)
    named = [] if finding.code in _ONLY_OUTPUT else list(_named(finding))[:_MOST_IN_A_MENU]
    jobs = [Lead(Place.JOB, f"Open #{each}", finding, str(each)) for each in finding.jobs]
    if finding.code is Code.OLD_TESTS_FAIL:  # the edit to the test tells more than its failure
        changed = [] if finding.tests else [Lead(Place.CHANGED_TESTS, "Show the edits", finding)]
        return [*changed, *named, *[output] * has_more(finding)]
    if finding.output.strip():
        return [output, *named, *jobs]
    return [*named, *jobs, *[output] * has_more(finding)] or [output]


def _named(finding: Finding) -> Iterator[Lead]:
    for place, names in ((Place.TEST, finding.tests), (Place.FILE, finding.files)):
        yield from (Lead(place, name, finding, name) for name in names.first)


class EvidenceList(QWidget):
    followed = Signal(object)  # a Lead

    def __init__(self) -> None:
        super().__init__()
        self._shown: object = None
        self.lines: list[LinkLine] = []
        self._column = column(gap=0)
        self.setLayout(self._column)

    def show_evidence(self, evidence: Sequence[Evidence], findings: Sequence[Finding]) -> None:
        if (evidence, findings) == self._shown:
            return
        self._shown = evidence, findings
        for line in self.lines:
            line.hide()
            line.deleteLater()
        self.lines, unused = [], list(findings)
        for each in evidence:
            finding = next((one for one in unused if one.code is each.code), None)
            if finding:
                unused.remove(finding)
            follow = partial(self._follow, len(self.lines), finding or Finding(code=each.code))
            self.lines.append(
                LinkLine(MARKS[each.level], LEVEL_TONES[each.level], each.text, follow)
            )
            self._column.addWidget(self.lines[-1])

    def _follow(self, number: int, finding: Finding) -> None:
        leads, line = leads_of(finding), self.lines[number]
        if len(leads) == 1:
            self.followed.emit(leads[0])
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for lead in leads:
            action(menu, lead.label, partial(self.followed.emit, lead))
        menu.popup(line.mapToGlobal(line.rect().bottomLeft()))


class LinkLine(QPushButton):
    """A sentence that wraps, behind a mark."""

    def __init__(
        self, mark: str, tone: Tone, text: str, on_click: Callable[[], object], below: str = ""
    ) -> None:
        super().__init__()
        sign = Label(mark, tone, bold=True)
        sign.setFixedWidth(16)
        sign.setAlignment(Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignHCenter)
        words = column(BreakingLabel(text), gap=1)
        if below:
            words.addWidget(Label(below, Tone.MUTED, scale=SMALL, wrap=True))
        line = row(sign, words, gap=7)
        line.setContentsMargins(7, 5, 8, 5)
        self.setLayout(line)
        self.setAccessibleName(text)
        self.setProperty("kind", "quiet")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAutoDefault(True)  # so that Enter presses it
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.clicked.connect(lambda: on_click())

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())
