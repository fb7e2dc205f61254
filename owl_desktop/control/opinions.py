"""A second opinion, as front ends see it."""

from owl_desktop.core.opinions import wording
from owl_desktop.core.opinions.records import Mend, OpinionStatus, Point
from owl_desktop.core.record import Record
from owl_desktop.core.text import as_sentence


class OpinionView(Record, frozen=True, kw_only=True):
    status: OpinionStatus
    reviewer: str  # the Account
    model: str | None = None
    commit: str | None = None  # the last that was read
    detail: str = ""  # why it waits, why there is none, or why it may be incomplete
    findings: tuple[Point, ...] = ()  # the serious ones first
    left_out: int = 0  # findings that were invalid, or too many
    mend: Mend | None = None  # None unless the Job was sent back for them
    is_current: bool = True  # it is about the Job's present commit
    sent_back_for: tuple[Point, ...] = ()  # those that the Agent was given, unless in `findings`

    @property
    def summary(self) -> str:
        """For people."""
        tally, why = wording.tally(self.findings), self.detail and as_sentence(self.detail)
        said = {
            OpinionStatus.WAITING: f"Reviewer {self.reviewer} has yet to read this commit.",
            OpinionStatus.NONE: f"No opinion from reviewer {self.reviewer}.",
            OpinionStatus.GIVEN: f"Reviewer {self.reviewer} has {tally}.",
        }[self.status]
        if self.status is OpinionStatus.GIVEN and not self.is_current:
            said = f"Reviewer {self.reviewer} had {tally} on an earlier commit."
        mend = wording.MENDS.get(self.mend, "") if self.mend else ""
        return " ".join(filter(None, (said, wording.about_left_out(self.left_out), why, mend)))
