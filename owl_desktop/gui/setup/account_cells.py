"""An Account as a row of the Accounts table."""

import time

from owl_desktop.agents.registry import driver_named
from owl_desktop.control.accounts import AccountView, WindowView
from owl_desktop.control.jobs import ReasonView
from owl_desktop.control.snapshot import Snapshot
from owl_desktop.core.accounts import Billing
from owl_desktop.core.reasons import ReasonCode
from owl_desktop.core.remedies import is_for_morning_ceiling
from owl_desktop.core.text import joined
from owl_desktop.core.units import describe_duration
from owl_desktop.gui.setup.account_dialog import sign_in_words
from owl_desktop.gui.theme import Tone
from owl_desktop.gui.widgets.pills import Badge
from owl_desktop.gui.widgets.tables.cells import Cell
from owl_desktop.gui.widgets.tables.model import Column
from owl_desktop.gui.widgets.usage_bar import Usage
from owl_desktop.gui.wording import when

COLUMNS = (
    Column("Account", 120, stretch=5),
    Column("Sign-in", 112, stretch=5),
    Column("Five hours", 122, stretch=2),
    Column("The week", 125, stretch=2),
    Column("State", 132, stretch=1),
    Column("Focus, Shift", 110, stretch=1),
)
_BILLING = {Billing.SUBSCRIPTION: "Subscription", Billing.BY_USE: "Pays by use"}
_HOLDS = {
    ReasonCode.MODEL_LIMIT: Badge("Model limit", Tone.WARNING),
    ReasonCode.AGENT_MISSING: Badge("Cannot start", Tone.DANGER),
    ReasonCode.INCOMPATIBLE: Badge("Wrong version", Tone.DANGER),
    ReasonCode.NEEDS_CEILING: Badge("Needs a ceiling", Tone.DANGER),
    ReasonCode.SIGN_IN: Badge("Needs sign-in", Tone.DANGER),
    ReasonCode.CEILING: Badge("At its ceiling", Tone.WARNING),
}


def describe(account: AccountView, snapshot: Snapshot) -> list[Cell]:
    return [
        Cell(
            account.name,
            joined(driver_named(account.driver).title, account.model),
            bold=True,
            tip=joined(account.name, account.found_at, account.version, account.model_words),
        ),
        Cell(
            sign_in_words(account),
            joined(
                _BILLING.get(account.billing), "Sandboxed" if account.sandboxed else "No sandbox"
            ),
        ),
        *(_window(window, snapshot) for window in account.windows),
        _state(account),
        Cell(
            account.focus or "No Focus",
            f"Shift to {when(account.shift_until, snapshot)}"
            if account.shift_until
            else "No Shift",
            tone=Tone.ACCENT if account.focus else Tone.MUTED,
        ),
    ]


def about(account: AccountView) -> str:
    """How it pays, which model its Jobs get, and what confines them."""
    confinement = (
        "Its Agents work in their tool’s sandbox, unless a Project turns that off."
        if account.sandboxed
        else "Its Agents work without a sandbox."
    )
    ceilings = f"{account.five_hour:g}% of five hours and {account.weekly:g}% of the week"
    if account.daily_usd is not None:
        money = f"${account.daily_usd:.2f} a day"
        ceilings = money if account.billing is Billing.BY_USE else f"{ceilings}, or at {money}"
    limits = "".join(f"{limit.text}. " for limit in account.model_limits)
    stops = "" if account.reason else f" Owl stops at {ceilings}."
    if account.daily_share:
        stops += f" It keeps {account.daily_share:g}% of the week for each whole day left."
    pays = f"{account.name} pays {account.billing.words}."
    if account.billing not in _BILLING:
        pays = f"Owl does not know how {account.name} pays."
    return f"{pays}{stops} Jobs that name no model get {account.model_words}. {limits}{confinement}"


def _window(window: WindowView, snapshot: Snapshot) -> Cell:
    usage, ceiling = Usage(window.percent, window.ceiling), f"ceiling {window.ceiling:g}%"
    resets = f"resets {when(window.resets_at, snapshot)}" if window.resets_at else ""
    return Cell(
        usage.figure,
        resets or ceiling,
        tone=Tone.MUTED if window.percent is None else Tone.TEXT,
        usage=usage,
        tip=joined(usage.figure, ceiling, resets, _age(window)),
    )


def _age(window: WindowView) -> str:
    if window.read_at is None:
        return ""
    seconds = time.time() - window.read_at.timestamp()
    return "read just now" if seconds < 60 else f"read {describe_duration(seconds)} ago"


def _state(account: AccountView) -> Cell:
    reason = account.reason or next(iter(account.model_limits), None)
    badge = (
        _HOLDS.get(reason.code, Badge("On hold", Tone.WARNING))
        if reason
        else Badge("Ready", Tone.GOOD)
    )
    age = next(filter(None, map(_age, account.windows)), "no reading yet")
    money = _money(account)
    if reason and reason.code is ReasonCode.CEILING:
        badge = badge._replace(text=_which_ceiling(account, reason))
    return Cell(badges=(badge,), sub=money or age, tip=joined(reason and reason.text, money, age))


def _which_ceiling(account: AccountView, reason: ReasonView) -> str:
    """An Account can stop below the ceiling that the user gave it."""
    if is_for_morning_ceiling(reason.remedy):
        return "Morning ceiling"
    is_full = any((each.percent or 0) >= each.ceiling for each in account.windows)
    is_spent = account.daily_usd is not None and account.spent_usd >= account.daily_usd
    return "At its ceiling" if is_full or is_spent else "Near its ceiling"


def _money(account: AccountView) -> str:
    if account.daily_usd is not None:
        return f"${account.spent_usd:.2f} of ${account.daily_usd:.2f} today"
    return f"${account.spent_usd:.2f} today" if account.spent_usd else ""
