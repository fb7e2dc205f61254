"""`owl completion`."""

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

from owl_desktop.cli.params.options import choice, examples

_SHELLS = {shell.name: shell for shell in (BashComplete, ZshComplete, FishComplete)}


@click.command(
    epilog=examples(
        "echo 'eval \"$(owl completion bash)\"' >> ~/.bashrc",
        "echo 'eval \"$(owl completion zsh)\"' >> ~/.zshrc",
        "owl completion fish > ~/.config/fish/completions/owl.fish",
    )
)
@click.argument("shell", type=choice(_SHELLS))
@click.pass_context
def completion(ctx: click.Context, shell: str) -> None:
    """Print the script that has a shell complete Owl's commands.

    SHELL is bash, zsh or fish. It also completes the names of Accounts, Projects and settings.
    """
    click.echo(_SHELLS[shell](ctx.find_root().command, {}, "owl", "_OWL_COMPLETE").source())
