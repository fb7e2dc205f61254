"""Seeded worlds in which anything can stand in a Job's way, often at the very edge of doing so."""

from datetime import time
from random import Random

from owl_desktop.core.accounts import Billing, FaultKind, Hold, ModelHold, Reading, Tool, Window
from owl_desktop.core.conversations.records import Talk
from owl_desktop.core.daily import Hours
from owl_desktop.core.jobs import JobState
from owl_desktop.core.machine import Machine, Presence
from owl_desktop.core.projects import ProjectStatus
from owl_desktop.core.settings import Settings
from owl_desktop.core.world import Mode, Shift
from tests.support.worlds import HOUR, MINUTE, account, after, at, job, project, status, world

NOW = at("05:00")
STATES = [JobState.PENDING] * 20 + list(JobState)


class Dice(Random):
    def rarely(self, value=True, otherwise=False):
        return value if self.random() < 0.05 else otherwise

    def moment(self):
        return NOW + self.choice([-HOUR, -1, 0, 1, MINUTE, 2 * HOUR, 4 * HOUR])

    def status(self):
        percents = [0, 5, 10, 20, 26, 27, 50, 66, 67, 76, 77, 80, 100]
        readings = [
            Reading(window, self.choice(percents), self.moment(), NOW - self.choice([1, HOUR]))
            for window in Window
            if self.random() < 0.5
        ]
        hold = Hold(self.choice(list(FaultKind)), "", self.moment())
        return status(
            *readings,
            tool=Tool(problem=self.rarely("Gone", None), can_probe=self.random() < 0.3),
            hold=hold if self.random() < 0.2 else None,
            model_holds=self.rarely((ModelHold("opus", "opus", NOW - HOUR, self.moment()),), ()),
            billing=self.rarely(Billing.BY_USE, Billing.UNKNOWN),
            spent_usd=self.choice([0, 9.6, 9.8]),
            spent_until=at("00:00", days=1),
        )

    def job(self, id, projects):
        home = self.choice(projects)
        return job(
            id,
            home.id,
            self.rarely(1, home.account_id),  # its Project has changed Account since
            rank=self.randint(1, 20),
            state=self.choice(STATES),
            manual=self.rarely(),
            model=self.choice([None, "opus"]),
            ready_at=self.moment() if self.random() < 0.2 else 0,
            **(after(self.randint(1, id - 1)) if id > 1 and self.random() < 0.15 else {}),
        )

    def world(self):
        account_ids = range(1, self.randint(1, 3) + 1)
        projects = [
            project(id, self.choice(account_ids), max_parallel=self.randint(1, 2))
            for id in range(1, self.randint(1, 5) + 1)
        ]
        accounts = [
            account(
                id,
                max_parallel=self.randint(1, 3),
                daily_usd=self.choice([None, None, 10]),
                focus_project_id=self.choice(
                    [None, *(p.id for p in projects if p.account_id == id)]
                ),
            )
            for id in account_ids
        ]
        shift = Shift(self.choice([None, *account_ids]), self.moment())
        return world(
            *(self.job(id, projects) for id in range(1, self.randint(1, 14) + 1)),
            accounts=accounts,
            projects=projects,
            statuses={id: self.status() for id in account_ids},
            project_statuses={
                each.id: ProjectStatus(
                    problem=self.rarely("Gone", None), setup_failed_for=self.rarely((1, 2), (1,))
                )
                for each in projects
            },
            settings=Settings(
                max_parallel=self.randint(1, 5),
                review_limit=self.choice([1, 20]),
                back_at=self.choice([None, time(8)]),
                hours=self.rarely(Hours(time(6), time(9)), Hours(time(22), time(12))),
            ),
            mode=Mode(
                paused=self.rarely(),
                shifts=(shift,) if self.random() < 0.3 else (),
                after_short_break=self.rarely(),
                talks=(Talk(self.randint(1, 12), ()),) if self.rarely() else (),
            ),
            machine=Machine(
                presence=self.rarely(Presence.UNKNOWN, self.rarely(Presence.HERE, Presence.AWAY)),
                last_input_at=NOW - self.choice([9, 10, 20, 30, 300, 400]) * MINUTE,
                screen_held=self.rarely(),
                on_power=not self.rarely(),
            ),
            serving=not self.rarely(),
            free_bytes=self.rarely(10**9, 10**12),
        )
