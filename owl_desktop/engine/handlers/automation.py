"""Commands on rules and routines."""

from itertools import islice

from owl_desktop.control.automation import (
    AddRoutine,
    AddRule,
    ExplainCron,
    ListRoutines,
    ListRules,
    RemoveRoutine,
    RemoveRule,
    RoutineView,
    RuleView,
    Schedule,
)
from owl_desktop.control.command import Done
from owl_desktop.core import automation, remedies
from owl_desktop.core.automation import RULE_STATES, Routine, Rule
from owl_desktop.core.errors import OwlError
from owl_desktop.engine.context import Context
from owl_desktop.engine.handlers.inputs import checked_name, checked_prompt, project_for
from owl_desktop.engine.handlers.registry import handler

_TIMES_SHOWN = 3


def _rule_view(ctx: Context, rule: Rule) -> RuleView:
    project = ctx.ledger.projects[rule.project_id]
    return RuleView(id=rule.id, project=project.name, when=rule.when, queue_run=rule.prompt)


def _project_ids(ctx: Context, name: str | None) -> set[int]:
    return set(ctx.ledger.projects) if name is None else {ctx.ledger.project_named(name).id}


@handler
async def add_rule(ctx: Context, command: AddRule) -> RuleView:
    project, prompt = project_for(ctx, command.project, command.cwd), checked_prompt(command.prompt)
    if command.when not in RULE_STATES:
        raise OwlError(f"A rule can follow only: {', '.join(RULE_STATES)}.", field="when")
    automation.check_template(command.prompt)
    rule = Rule(id=0, project_id=project.id, when=command.when, prompt=prompt)
    return _rule_view(ctx, ctx.ledger.add_rule(rule))


@handler
async def remove_rule(ctx: Context, command: RemoveRule) -> Done:
    if command.id not in ctx.ledger.rules:
        raise OwlError(f"There is no rule {command.id}.", remedy=remedies.LIST_RULES)
    ctx.ledger.delete_rule(ctx.ledger.rules[command.id])
    return Done(f"Removed rule {command.id}. The Jobs that it added stay.")


@handler
async def list_rules(ctx: Context, command: ListRules) -> tuple[RuleView, ...]:
    wanted = _project_ids(ctx, command.project)
    return tuple(_rule_view(ctx, r) for r in ctx.ledger.rules.values() if r.project_id in wanted)


def _schedule(ctx: Context, cron: str) -> Schedule:
    snapshot = ctx.glance()
    times = islice(automation.cron_times(cron, ctx.now(), ctx.clock.zone()), _TIMES_SHOWN)
    return Schedule(automation.describe_cron(cron), tuple(snapshot.time(each) for each in times))


def _routine_view(ctx: Context, routine: Routine) -> RoutineView:
    schedule = _schedule(ctx, routine.cron)
    return RoutineView(
        name=routine.name,
        project=ctx.ledger.projects[routine.project_id].name,
        cron=routine.cron,
        prompt=routine.prompt,
        words=schedule.words,
        next=schedule.next,
        last_job=routine.last_job_id,
    )


@handler
async def add_routine(ctx: Context, command: AddRoutine) -> RoutineView:
    now, zone = ctx.now(), ctx.clock.zone()
    cron = automation.parse_cron(command.cron, now, zone)
    routine = Routine(
        id=0,
        name=checked_name("routine", command.name, ctx.ledger.routines.values()),
        project_id=project_for(ctx, command.project, command.cwd).id,
        cron=cron,
        prompt=checked_prompt(command.prompt),
        due_at=next(automation.cron_times(cron, now, zone)),
    )
    return _routine_view(ctx, ctx.ledger.add_routine(routine))


@handler
async def remove_routine(ctx: Context, command: RemoveRoutine) -> Done:
    routine = ctx.ledger.routine_named(command.name)
    ctx.ledger.delete_routine(routine)
    return Done(f"Removed the routine {routine.name}. The Jobs that it added stay.")


@handler
async def list_routines(ctx: Context, command: ListRoutines) -> tuple[RoutineView, ...]:
    wanted, routines = _project_ids(ctx, command.project), ctx.ledger.routines.values()
    return tuple(_routine_view(ctx, each) for each in routines if each.project_id in wanted)


@handler
async def explain_cron(ctx: Context, command: ExplainCron) -> Schedule:
    return _schedule(ctx, automation.parse_cron(command.cron, ctx.now(), ctx.clock.zone()))
