"""The second opinion on a diff: a card for each open finding, and a list beside it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from owl_desktop.control.jobs import JobDetail
from owl_desktop.control.review import DismissFinding, SendFinding
from owl_desktop.core.jobs import FINISHED
from owl_desktop.core.opinions.records import Point
from owl_desktop.core.opinions.wording import CAVEAT, EARLIER
from owl_desktop.core.review.records import Reading, Side
from owl_desktop.core.text import first_line, joined
from owl_desktop.gui.context import Context
from owl_desktop.gui.diff.model import Anchor
from owl_desktop.gui.diff.view import DiffView
from owl_desktop.gui.reading.evidence import LinkLine
from owl_desktop.gui.reading.opinion_cards import FindingCard
from owl_desktop.gui.reading.sections import heading, inset, section
from owl_desktop.gui.theme import SMALL, Tone
from owl_desktop.gui.widgets.labels import Label
from owl_desktop.gui.widgets.layout import column

_LONGEST_GIST_CHARS = 70
_LONGEST_EARLIER_CHARS = 200


class Opinions(QObject):
    cards_changed = Signal()
    chosen = Signal(str, int, bool)  # in the listing: a path, a line, and whether it is an old one

    def __init__(self, context: Context, view: DiffView) -> None:
        super().__init__(view)
        self._context, self._view = context, view
        self._shown: object = None
        self._cards: dict[Point, FindingCard] = {}
        self._links: list[QWidget] = []
        self._summary = Label(wrap=True, selectable=True)
        self._lines = column(gap=0)
        title = column(heading("Second opinion"), Label(CAVEAT, Tone.MUTED, scale=SMALL), gap=1)
        self._earlier = Label(tone=Tone.MUTED, wrap=True, selectable=True)
        self.listing = section(
            inset(title), inset(self._summary), self._lines, inset(self._earlier)
        )
        self.listing.hide()

    @property
    def cards(self) -> list[tuple[Anchor, QWidget]]:
        return [(card.anchor, card) for card in self._cards.values()]

    def place_of_objection(self, path: str) -> Anchor:
        cards = (card for each, card in self._cards.items() if each.objects and each.path == path)
        return next((card.anchor for card in cards), Anchor(path))

    def show_reading(self, job: JobDetail | None, reading: Reading | None) -> None:
        opinion = job.opinion if job else None
        self.listing.setVisible(opinion is not None)
        self._summary.setText(opinion.summary if opinion else "")
        earlier = opinion.sent_back_for if opinion else ()
        gists = [f"· {first_line(each.text, _LONGEST_EARLIER_CHARS)}" for each in earlier]
        self._earlier.say("\n".join([f"{EARLIER}:", *gists]) if gists else "")
        points, commit = opinion.findings if opinion else (), reading.after if reading else None
        wanted = (job and (job.id, job.state in FINISHED), points, commit)
        if wanted == self._shown:
            return
        self._shown, old = wanted, [*self._cards.values(), *self._links]
        self._cards, self._links = {}, []
        if job:
            for point in points:
                self._add(job, point, point.line if point.commit == commit else 0)
        self.cards_changed.emit()
        for widget in old:
            widget.hide()
            widget.deleteLater()

    def _add(self, job: JobDetail, point: Point, line: int) -> None:
        anchor = Anchor(point.path, line, line, point.side is Side.OLD)
        act: Callable[[], object] = partial(self.chosen.emit, point.path, line, anchor.old)
        fate = "among your comments" if point.comment_id else ""
        if point.dismissed:
            act, fate = partial(self._restore, job.id, point), "dismissed; click to restore"
        elif not point.comment_id:
            actions: dict[str, Callable[[], object]] = {
                "Send to the Agent": partial(self._send, job.id, point),
                "Dismiss": partial(self._dismiss, job.id, point),
            }
            offered = {} if job.state in FINISHED else actions
            self._cards[point] = FindingCard(anchor, point, offered)
        mark, tone = ("!", Tone.WARNING) if point.objects else ("·", Tone.MUTED)
        gist = first_line(point.text, _LONGEST_GIST_CHARS)
        self._links.append(LinkLine(mark, tone, gist, act, joined(point.severity, fate)))
        self._lines.addWidget(self._links[-1])

    def _send(self, job_id: int, point: Point) -> None:
        said = "It is a draft comment now, and goes to the Agent when you send your comments."
        self._view.setFocus()
        self._context.link.send(SendFinding(job_id, point.id), lambda _: self._context.toast(said))

    def _dismiss(self, job_id: int, point: Point) -> None:
        context, undo = self._context, partial(self._restore, job_id, point)
        self._view.setFocus()
        context.link.send(
            DismissFinding(job_id, point.id),
            lambda _: context.toast("Dismissed the finding.", undo),
        )

    def _restore(self, job_id: int, point: Point) -> None:
        self._context.link.send(DismissFinding(job_id, point.id, dismissed=False))
