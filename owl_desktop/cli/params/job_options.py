"""The options that `owl add` and `owl jobs edit` share."""

import click

from owl_desktop.cli.params.inputs import FILE, absolute_as_text
from owl_desktop.cli.params.options import DURATION, JOB_ID, choice, count, together
from owl_desktop.core.jobs import Backoff
from owl_desktop.core.limits import MAX_RETRIES, MAX_TTL


class PromptCommand(click.Command):
    """Explains the two usual slips in typing a prompt."""

    allow_extra_args = True

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            extra = super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            ctx.fail(f"{error.format_message()} Put -- before a prompt that begins with a dash.")
        if extra and not ctx.resilient_parsing:
            ctx.fail("A prompt is one argument, so put it in quotes.")
        return extra


attach_option = click.option(
    "--attach",
    type=FILE,
    metavar="FILE",
    multiple=True,
    callback=lambda _context, _option, files: tuple(map(absolute_as_text, files)),
    help="Give the Agent a copy of this image or other file.",
)

job_options = together(
    click.argument("prompt", required=False),
    click.option("-f", "--file", type=FILE, metavar="FILE", help="Read the prompt from a file."),
    attach_option,
    click.option("-t", "--title", metavar="TEXT", help="By default, the prompt's first line."),
    click.option("--ttl", type=count(1, MAX_TTL), help="How many Runs the Job may have."),
    click.option("--retries", type=count(0, MAX_RETRIES), help="Retries before it is blocked."),
    click.option("--backoff", type=choice(Backoff), help="Whether the wait doubles each retry."),
    click.option("--retry-delay", type=DURATION, help="The wait before the first retry."),
    click.option("--timeout", type=DURATION, help="The working time that a Run may take."),
    click.option("--model", metavar="MODEL", help="The model that the Agent uses."),
    click.option("--effort", metavar="EFFORT", help="How hard it thinks, such as low or high."),
    click.option("--base", metavar="BRANCH", help="Build on this, not on the Project's base."),
    click.option("--plan/--no-plan", default=None, help="Spend the first Run on writing a plan."),
    click.option(
        "--review/--no-review", default=None, help="Let the Project's reviewer read it, or not."
    ),
    click.option(
        "--manual/--queued", default=None, help="Keep it in the Backlog until “owl start”, or not."
    ),
    click.option("--after", type=JOB_ID, help="Wait for this Job, and build on its branch."),
    click.option("--key", metavar="KEY", help="Adding the same key again adds nothing."),
)
