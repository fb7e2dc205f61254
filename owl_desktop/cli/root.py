"""The top of the command tree."""

import sys
from importlib import import_module
from typing import Any, NoReturn

import click

from owl_desktop import __version__
from owl_desktop.cli.failures import exit_status_of
from owl_desktop.cli.params.options import examples, summary
from owl_desktop.cli.terminal.output import prepare_streams

# Each command, under its heading in the help, with the module that defines it.
_SECTIONS = {
    "Every day": {
        "add": "add",
        "conversations": "conversations",
        "status": "status",
        "goodnight": "goodnight",
        "report": "report",
        "queue": "queue",
        "jobs": "jobs",
        "logs": "logs",
        "rehearse": "land",
        "land": "land",
    },
    "When Owl works": {
        "start": "start",
        "stop": "start",
        "pause": "mode",
        "resume": "mode",
        "shift": "mode",
        "focus": "mode",
    },
    "Setting up": {
        "account": "account",
        "project": "project",
        "config": "config",
        "integrate": "conversations",
        "doctor": "upkeep",
        "gc": "upkeep",
        "completion": "completion",
    },
    "Work that queues itself": {"import": "import_", "rule": "rule", "routine": "routine"},
    "Looking ahead": {"demo": "demo", "forecast": "forecast", "simulate": "simulate"},
    "The app": {"app": "app", "quit": "app"},
}
_LISTED = {name: module for section in _SECTIONS.values() for name, module in section.items()}
_MODULES = {**_LISTED, "demo-agent": "demo", "demo-tests": "demo"}


class _Root(click.Group):
    """Imports a command's module only when that command is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_LISTED)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        members = vars(import_module(f"owl_desktop.cli.commands.{_MODULES[cmd_name]}")).values()
        return next(m for m in members if isinstance(m, click.Command) and m.name == cmd_name)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0].lower() == "help" and not ctx.resilient_parsing:
            if not args[1:]:
                click.echo(ctx.get_help())
                ctx.exit()
            args = [*args[1:], "--help"]
        if args[0].lower() not in _MODULES and not ctx.resilient_parsing:
            from difflib import get_close_matches

            nearest = get_close_matches(args[0].lower(), _LISTED, n=1)
            hint = f" Did you mean “{nearest[0]}”?" if nearest else ""
            ctx.fail(f"There is no command named “{args[0]}”.{hint}")
        return super().resolve_command(ctx, [args[0].lower(), *args[1:]])

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _LISTED))
        for heading, names in _SECTIONS.items():
            commands = {name: self.get_command(ctx, name) for name in names}
            with formatter.section(heading):
                formatter.write_dl([(n.ljust(width), summary(c)) for n, c in commands.items() if c])

    def main(self, *args: Any, **options: Any) -> NoReturn:
        prepare_streams()
        run = super().main
        # Windows would otherwise expand a prompt's or a cron expression's `*` into file names.
        options |= {"standalone_mode": False, "windows_expand_args": False}
        sys.exit(exit_status_of(lambda: run(*args, **options)))


@click.group(
    cls=_Root,
    invoke_without_command=True,
    subcommand_metavar="[COMMAND [ARGS]...]",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog=examples(
        "owl demo",
        "owl account add work --driver claude",
        "owl project add ~/code/api --account work --check 'make test'",
        "owl add 'Fix the flaky login test' --project api",
        "owl status",
    ),
)
@click.version_option(__version__, "-V", "--version", message="owl %(version)s")
@click.pass_context
def owl(ctx: click.Context) -> None:
    """Owl runs your coding agents on queued Jobs while you are away from the keyboard.

    With no command, it opens the window. OWL_HOME=DIR makes a separate Owl in that folder.
    """
    if ctx.invoked_subcommand is None:
        from owl_desktop.cli.commands.app import open_window

        open_window()
