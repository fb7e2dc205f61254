"""The environment variables of an Account or a Project."""

from collections.abc import Callable, Mapping
from typing import Any

import click

from owl_desktop.core.errors import unknown_name

unset_env_option = click.option(
    "--unset-env", metavar="NAME", multiple=True, help="Remove a variable."
)


def with_variables(
    options: Mapping[str, Any], current: Callable[[], Mapping[str, str]] = dict
) -> dict[str, Any]:
    """The options with `env` as the whole set, so that naming one variable keeps the others."""
    options = dict(options)
    if "env" in options or "unset_env" in options:
        env = dict(current())
        for name in options.pop("unset_env", ()):
            if env.pop(name, None) is None:
                raise unknown_name("variable", name, env)
        options["env"] = env | dict(options.get("env", ()))
    return options
