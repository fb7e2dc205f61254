from functools import partial

from owl_desktop.control.app import GetSetting, ListSettings, SetSetting, SettingView
from owl_desktop.core.settings import SETTINGS, setting_key, with_values
from owl_desktop.engine.context import Context
from owl_desktop.engine.handlers.registry import handler
from owl_desktop.system import autostart


@handler
async def list_settings(ctx: Context, command: ListSettings) -> tuple[SettingView, ...]:
    snapshot = ctx.glance()
    return tuple(snapshot.setting(key) for key in SETTINGS)


@handler
async def get_setting(ctx: Context, command: GetSetting) -> SettingView:
    return ctx.glance().setting(setting_key(command.key))


@handler
async def set_setting(ctx: Context, command: SetSetting) -> SettingView:
    key = setting_key(command.key)
    wanted = with_values(ctx.settings, {key: command.value})
    await ctx.live_settings.set(key, command.value)
    if key == "start_at_login":
        await ctx.steps.elsewhere(partial(autostart.set_enabled, ctx.paths, wanted.start_at_login))
    return ctx.glance().setting(key)
