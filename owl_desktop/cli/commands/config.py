"""`owl config`."""

from collections.abc import Sequence

import click

from owl_desktop.cli.connection import answer, send
from owl_desktop.cli.params.options import Group, Parsed, examples, json_option
from owl_desktop.cli.terminal.output import Styled, dim, say
from owl_desktop.cli.terminal.table import Column, print_remedy, print_table, print_wrapped
from owl_desktop.control.app import GetSetting, ListSettings, SetSetting, SettingView
from owl_desktop.core.settings import SETTINGS
from owl_desktop.system.paths import Paths

_key_argument = click.argument("key", type=Parsed("KEY", suggest=SETTINGS.keys))


@click.group(cls=Group, epilog=examples("owl config list", "owl config set idle_after 5m"))
def config() -> None:
    """Read and change the settings."""


def _value(setting: SettingView) -> str:
    return str(setting.value).lower() if isinstance(setting.value, bool) else str(setting.value)


@config.command("list", epilog=examples("owl config list"))
@json_option
def list_(as_json: bool) -> None:
    """List every setting. Those that you changed are marked with a star."""
    answer(send(ListSettings()), as_json, _show_list)


def _show_list(settings: Sequence[SettingView]) -> None:
    print_table(
        ["Setting", Column("Value", wrap=True), Column("Meaning", wrap=True)],
        [(each.key, _marked_value(each), dim(each.about)) for each in settings],
    )


def _marked_value(setting: SettingView) -> Styled:
    is_changed = setting.value != setting.default
    return Styled(_value(setting) + (" *" if is_changed else ""), bold=is_changed)


@config.command(epilog=examples("owl config get grace"))
@_key_argument
@json_option
def get(key: str, as_json: bool) -> None:
    """Print one setting's value."""
    answer(send(GetSetting(key)), as_json, lambda setting: say(_value(setting)))


@config.command(
    "set",
    epilog=examples("owl config set hours 22:00-08:00", "owl config set back_at none"),
    context_settings={"ignore_unknown_options": True},  # so that -5m is a value, if a bad one
)
@_key_argument
@click.argument("value")
@json_option
def set_(key: str, value: str, as_json: bool) -> None:
    """Change a setting. It takes effect at once."""
    setting = send(SetSetting(key, value))
    answer(setting, as_json, _show_change)


def _show_change(setting: SettingView) -> None:
    print_wrapped(f"{setting.key} is now {_value(setting)}. {setting.remark}".rstrip())
    print_remedy(setting.remedy)


@config.command(epilog=examples('"$EDITOR" "$(owl config path)"'))
@json_option
def path(as_json: bool) -> None:
    """Print where config.toml is."""
    answer(str(Paths.current().config_file), as_json, say)
