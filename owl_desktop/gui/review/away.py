"""What the last twelve hours came to, below the list of Jobs in review."""

from collections.abc import Iterator
from functools import partial

from owl_desktop.control.app import AccountUse, Report
from owl_desktop.core.jobs import JobState
from owl_desktop.core.text import counted, joined
from owl_desktop.core.units import describe_duration
from owl_desktop.gui.context import Context, PageName
from owl_desktop.gui.theme import SMALL, Tone
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.labels import Label, tooltip
from owl_desktop.gui.widgets.layout import Card
from owl_desktop.gui.wording import jobs_need_you

_MOST_NAMED = 2


class AwayCard(Card):
    def __init__(self, context: Context) -> None:
        self.work = Label(tone=Tone.MUTED, scale=SMALL, wrap=True)
        self.lost = Label(tone=Tone.WARNING, scale=SMALL, wrap=True)
        self.needs_you = Button("", partial(context.go_to, PageName.NEEDS_YOU))
        caption = Label("The last 12 hours", Tone.MUTED, scale=SMALL, bold=True)
        super().__init__(caption, self.work, self.lost, self.needs_you)
        self.hide()

    def show_report(self, report: Report) -> None:
        self.work.say("\n".join(_work(report)))
        self.work.setToolTip(tooltip("\n".join(map(_use, report.accounts))))
        spells = [each.text for each in report.lost_time]
        longest = sorted(report.lost_time, key=lambda each: each.began_at - each.ended_at)
        named = [each.text for each in longest[:_MOST_NAMED]]
        more = f", and {len(spells) - len(named)} more" if len(spells) > len(named) else ""
        self.lost.say(f"Lost time: {', '.join(named)}{more}" if spells else "")
        self.lost.setToolTip(tooltip("\n".join(spells)))
        stuck = report.counts.get(JobState.BLOCKED, 0) + report.counts.get(JobState.EXHAUSTED, 0)
        self.needs_you.set_label(jobs_need_you(stuck))
        self.needs_you.setVisible(stuck > 0)
        self.setVisible(bool(self.work.text() or spells or stuck))


def _work(report: Report) -> Iterator[str]:
    if report.runs:
        outcomes = ", ".join(f"{count:,} {outcome}" for outcome, count in report.runs.items())
        yield f"{counted(sum(report.runs.values()), 'Run')}: {outcomes}"
    yield from map(_use, report.accounts[:_MOST_NAMED])


def _use(use: AccountUse) -> str:
    return joined(
        f"{describe_duration(use.worked_seconds)} on {use.account}",
        round(use.weekly_percent) and f"{use.weekly_percent:.0f}% of the week",
        use.usd and f"${use.usd:.2f}",
    )
