"""`owl rule`."""

from collections.abc import Sequence

import click

from owl_desktop.cli.connection import acknowledge, answer, carry_out, send
from owl_desktop.cli.params.names import project_filter, project_option, project_or_here
from owl_desktop.cli.params.options import Group, Parsed, choice, examples, json_option
from owl_desktop.cli.terminal.output import say
from owl_desktop.cli.terminal.table import Column, print_table
from owl_desktop.cli.views.wording import coloured
from owl_desktop.control.automation import AddRule, ListRules, RemoveRule, RuleView
from owl_desktop.core import remedies
from owl_desktop.core.automation import RULE_STATES
from owl_desktop.core.errors import OwlError
from owl_desktop.core.jobs import JobState
from owl_desktop.core.units import parse_job_id

_EXAMPLE = "owl rule add -p api --when review --queue-run 'Review {branch} for security faults'"


def _parse_rule_id(text: str) -> int:
    try:
        return parse_job_id(text)
    except OwlError:
        raise OwlError(f"“{text}” is not a rule's number.", remedy=remedies.LIST_RULES) from None


@click.group(cls=Group, epilog=examples(_EXAMPLE, "owl rule list"))
def rule() -> None:
    """Queue a Job whenever another reaches a state."""


@rule.command(epilog=examples(_EXAMPLE))
@project_option
@click.option("--when", type=choice(RULE_STATES), required=True, help="The state that fires it.")
@click.option(
    "--queue-run",
    "prompt",
    metavar="PROMPT",
    required=True,
    help="May use the other Job's {id}, {title}, {branch} and {reason}.",
)
@json_option
def add(project: str | None, when: JobState, prompt: str, as_json: bool) -> None:
    """Add a rule to a Project. It fires once for each Job, unless a rule made that Job."""
    added = send(AddRule(when=when, prompt=prompt, **project_or_here(project)))
    does = f"it queues a Job when one in {added.project} reaches {added.when}"
    acknowledge(added, as_json, f"Added rule {added.id}: {does}.")


@rule.command("list", epilog=examples("owl rule list"))
@project_filter
@json_option
def list_(project: str | None, as_json: bool) -> None:
    """List the rules."""
    answer(send(ListRules(project)), as_json, _show_list)


def _show_list(rules: Sequence[RuleView]) -> None:
    if not rules:
        say("There are no rules.")
    print_table(
        [Column("Rule", right=True), "Project", "When", Column("Queues", elastic=True)],
        [(str(each.id), each.project, coloured(each.when), each.queue_run) for each in rules],
    )


@rule.command(epilog=examples("owl rule remove 2"))
@click.argument("rule_id", metavar="ID", type=Parsed("ID", _parse_rule_id))
@json_option
def remove(rule_id: int, as_json: bool) -> None:
    """Remove a rule. The Jobs that it added stay."""
    carry_out(RemoveRule(rule_id), as_json)
