"""Worlds for the rules to look at, made from only what a test cares about."""

from collections import defaultdict
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from owl_desktop.core.accounts import Account, AccountStatus, Reading, Window
from owl_desktop.core.jobs import FINISHED, Job, JobState, queue_order
from owl_desktop.core.machine import Machine, Presence
from owl_desktop.core.projects import Project, ProjectStatus
from owl_desktop.core.runs import Launch, Phase, Run
from owl_desktop.core.world import World

MINUTE = 60
HOUR = 3600
ZONE = ZoneInfo("Europe/Berlin")
HERE = Machine(presence=Presence.HERE)
LONG_AWAY = Machine(presence=Presence.AWAY)


def at(clock, days=0):
    """A time of one winter night, which runs from noon on Monday to noon on Tuesday."""
    hour, minute = map(int, clock.split(":"))
    monday = datetime(2027, 1, 4, hour, minute, tzinfo=ZONE)
    return (monday + timedelta(days=days + (hour < 12))).timestamp()


NOW = at("23:00")


def away_since(moment, **fields):
    return Machine(presence=Presence.AWAY, last_input_at=moment, **fields)


def account(id=1, **fields):
    return Account(id=id, **{"name": f"account{id}", "driver": "command", **fields})


def project(id=1, account=None, **fields):
    """Unless told otherwise, Project n and its Jobs are on Account n."""
    defaults = {"name": f"project{id}", "path": f"/code/project{id}", "base": "main"}
    return Project(id=id, account_id=account or id, **{**defaults, **fields})


def job(id, project=1, account=None, **fields):
    defaults = {"title": f"Job {id}", "rank": id}
    return Job(id=id, project_id=project, account_id=account or project, **{**defaults, **fields})


def active(id, project=1, account=None, **fields):
    return job(id, project, account, state=JobState.ACTIVE, **fields)


def after(parent_id):
    """The fields of a Job added with `--after`."""
    return {"parent_id": parent_id, "waits_for_parent": True}


def run(job, **fields):
    """An open Run of `job`, with the same id."""
    defaults = {"id": job.id, "number": 1, "launch": Launch.IDLE, "phase": Phase.AGENT}
    return Run(
        job_id=job.id,
        project_id=job.project_id,
        account_id=job.account_id,
        **{**defaults, "started_at": NOW - 5 * MINUTE, **fields},
    )


def five_hours(percent, resets="04:00", read_at=NOW):
    return Reading(Window.FIVE_HOUR, percent, at(resets), read_at)


def week(percent, read_at=NOW):
    return Reading(Window.WEEKLY, percent, at("12:00", days=3), read_at)


def status(*readings, **fields):
    return AccountStatus(readings=readings, **fields)


def world(*jobs, accounts=(), projects=(), statuses=None, project_statuses=None, **fields):
    """The user is long gone, and each active Job has a Run. What a Job names is made for it."""
    all_projects = {each.project_id: project(each.project_id, each.account_id) for each in jobs}
    all_projects |= {each.id: each for each in projects}
    all_accounts = {
        each.account_id: account(each.account_id) for each in (*jobs, *all_projects.values())
    }
    all_accounts |= {each.id: each for each in accounts}
    in_review = defaultdict(list)
    for each in jobs:
        if each.state is JobState.REVIEW:
            in_review[each.project_id].append(each)
    runs = [run(each) for each in jobs if each.state is JobState.ACTIVE]
    return World(
        accounts=dict(sorted(all_accounts.items())),
        account_status=dict.fromkeys(all_accounts, AccountStatus()) | (statuses or {}),
        projects=all_projects,
        project_status=dict.fromkeys(all_projects, ProjectStatus()) | (project_statuses or {}),
        jobs={each.id: each for each in jobs if each.state not in FINISHED},
        queue=sorted((each for each in jobs if each.holds_position), key=queue_order),
        in_review=dict(in_review),
        **{"machine": LONG_AWAY, "zone": ZONE, "runs": runs, **fields},
    )
