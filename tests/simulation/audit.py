"""What must hold after every commit, judged from the database file and not by Owl's own code."""

import sqlite3
from collections import Counter
from typing import NamedTuple

from owl_desktop.control.jobs import ExtendJob, MoveJobs, ReorderJob, RetryJob


class Row(NamedTuple):
    id: int
    title: str
    state: str
    ttl: int
    granted: int
    ended: int
    origin: str | None


class Audit:
    def __init__(self, database, global_cap):
        self._database = sqlite3.connect(database)
        self._global_cap = global_cap
        self.acknowledged = {}  # titles, by Job id
        self.jobs = {}  # by id, in the order of their ranks

    def close(self):
        self._database.close()

    def _rows(self, query):
        return self._database.execute(query).fetchall()

    def check(self, unanswered, living):
        """`unanswered` commands may explain a change. `living` work has processes."""
        rows = self._rows(
            "SELECT id, title, state, ttl, ttl_granted, (SELECT count(*) FROM runs"
            " WHERE job_id = jobs.id AND ended_at IS NOT NULL), origin FROM jobs ORDER BY rank, id"
        )
        before, self.jobs = self.jobs, {row[0]: Row(*row) for row in rows}
        self._no_job_is_lost(before)
        self._ttls_add_up(before, unanswered)
        self._only_a_reorder_moves(before, unanswered)
        self._runs_keep_to_their_slots(living)
        self._no_base_is_tried_twice()
        self._no_job_loops()

    def at_a_ceiling(self, now):
        """The Accounts whose last reading has reached their ceiling."""
        rows = self._rows(
            "SELECT a.id FROM accounts a, json_each(status, '$.readings')"
            f" WHERE json_extract(value, '$.resets_at') > {now}"
            " AND json_extract(value, '$.percent') >="
            " iif(json_extract(value, '$.window') = 'weekly', weekly_ceiling, five_hour_ceiling)"
        )
        return {row[0] for row in rows}

    def noted_as_landing(self):
        return {row[0] for row in self._rows("SELECT id FROM jobs WHERE landed IS NOT NULL")}

    def _no_job_is_lost(self, before):
        assert before.keys() <= self.jobs.keys(), "a Job was lost"
        for job_id, title in self.acknowledged.items():
            assert job_id in self.jobs, f"#{job_id} was acknowledged, then lost"
            assert self.jobs[job_id].title == title, f"#{job_id} is not the Job that was added"
        by_hand = [job.title for job in self.jobs.values() if job.origin is None]
        assert len(by_hand) == len(set(by_hand)), "one request added two Jobs"

    def _ttls_add_up(self, before, unanswered):
        for job in self.jobs.values():
            assert job.ttl + job.ended == job.granted, f"the TTL does not add up: {job}"
            old = before.get(job.id, job)
            if gift := job.granted - old.granted:
                asked = [c.ttl for c in unanswered if isinstance(c, ExtendJob) and c.id == job.id]
                if RetryJob(job.id) in unanswered and old.ttl == 0:
                    asked.append(1)
                assert gift in asked, f"nobody asked for the TTL to grow by {gift}: {job}"

    def _only_a_reorder_moves(self, before, unanswered):
        now = list(self.jobs)
        if now[: len(before)] == list(before):
            return
        moves = [{c.id} for c in unanswered if isinstance(c, ReorderJob)]
        moves += [set(c.ids) for c in unanswered if isinstance(c, MoveJobs)]
        # Only unfinished Jobs have an order that anyone can see.
        finished = {job.id for job in self.jobs.values() if job.state in ("done", "cancelled")}
        for moved in moves:
            left_out = moved | finished
            if [i for i in now if i not in left_out] == [i for i in before if i not in left_out]:
                return
        raise AssertionError(f"the order changed from {list(before)} to {now} with no reorder")

    def _runs_keep_to_their_slots(self, living):
        runs = self._rows(
            "SELECT r.id, job_id, project_id, p.max_parallel, r.account_id, a.max_parallel"
            " FROM runs r JOIN projects p ON p.id = project_id"
            " JOIN accounts a ON a.id = r.account_id WHERE ended_at IS NULL"
        )
        inspections = self._rows(
            "SELECT i.id, job_id, project_id, p.max_parallel, a.id, a.max_parallel,"
            " json_extract(goal, '$.kind') FROM inspections i"
            " LEFT JOIN accounts a ON a.id = json_extract(i.options, '$.account_id')"
            " JOIN projects p ON p.id = project_id WHERE ended_at IS NULL AND NOT waiting"
        )
        # The check that a merge waits for may go past a cap.
        holders = runs + [each for each in inspections if each[6] != "landing"]
        with_agents = [each for each in holders if each[4]]
        assert len(holders) <= self._global_cap, "the global cap was passed"
        of_jobs = [each[1] for each in holders if each[1]]
        assert len(set(of_jobs)) == len(of_jobs), "a Job holds two slots"
        for kind, column, counted in (("Project", 2, holders), ("Account", 4, with_agents)):
            for (_, cap), count in Counter(each[column : column + 2] for each in counted).items():
                assert count <= cap, f"a {kind}'s cap was passed"
        open_for = [run[1] for run in runs]
        for job in self.jobs.values():
            is_open = job.id in open_for
            assert job.state == "cancelled" or is_open == (job.state == "active"), f"{job}, {runs}"
        recorded = {each[0] for each in runs + inspections}
        assert all(each.execution.id in recorded for each in living), "work is off the record"

    def _no_base_is_tried_twice(self):
        twice = self._rows(
            "SELECT job_id, goal FROM inspections WHERE json_extract(goal, '$.kind') = 'new_base'"
            " AND json_extract(ending, '$.cause') IN ('check_failed', 'base_fails', 'conflict')"
            " GROUP BY job_id, goal HAVING count(*) > 1"
        )
        assert not twice, f"a Job was tried twice on one base: {twice}"

    def _no_job_loops(self):
        mends = self._rows(
            "SELECT job_id FROM runs WHERE json_extract(ending, '$.mending')"
            " GROUP BY job_id HAVING count(*) > 1"
        )
        assert not mends, f"a Job was sent back twice: {mends}"
        again = self._rows(
            "SELECT job_id, goal FROM inspections WHERE json_extract(goal, '$.kind') = 'review'"
            " AND launch != 'user' GROUP BY job_id, goal HAVING count(*) > 5"
            " OR sum(json_extract(ending, '$.cause') IN ('passed', 'agent_error', 'stall')) > 1"
        )
        assert not again, f"a commit was read again unasked: {again}"
        lost = self._rows(
            "SELECT id FROM jobs WHERE mend = 'open' AND state NOT IN"
            " ('pending', 'active', 'cancelled')"
        )
        assert not lost, f"a Job that was to be mended is stuck: {lost}"
