"""Accounts, with how much of each window is used."""

import time
from collections.abc import Iterator, Sequence

from owl_desktop.cli.terminal.hints import hint
from owl_desktop.cli.terminal.output import Part, Styled, bold, dim, terminal_width
from owl_desktop.cli.terminal.table import (
    Column,
    print_fields,
    print_remedy,
    print_table,
    print_wrapped,
)
from owl_desktop.cli.views.option_fields import option_fields
from owl_desktop.cli.views.wording import when
from owl_desktop.control.accounts import AccountView, WindowView
from owl_desktop.core.accounts import ACCOUNT_OPTIONS, SignIn, Window
from owl_desktop.core.text import joined
from owl_desktop.core.units import describe_duration

_WIDE_BAR_CELLS, _NARROW_BAR_CELLS = 20, 10
_WIDE_TERMINAL = 80
_NEAR_CEILING = 0.8
_OLD_READING_SECONDS = 15 * 60
_WINDOWS = {Window.FIVE_HOUR: "5 hours", Window.WEEKLY: "week"}
_SIGN_INS = {
    SignIn.EXISTING: "existing login",
    SignIn.SEPARATE: "separate login",
    SignIn.TOKEN: "token",
    SignIn.API_KEY: "API key",
}
# These have a place of their own in an Account's details.
_SHOWN_APART = {"program", "five_hour_ceiling", "weekly_ceiling", "daily_usd", "max_parallel"}


def show_accounts(accounts: Sequence[AccountView], indent: int = 0) -> None:
    if not accounts:
        add = ("account", "add", "NAME", "--driver", "claude")
        print_wrapped(hint("No Accounts yet. Add one with", *add), indent)
    for account in accounts:
        show_account(account, indent)


def show_account(account: AccountView, indent: int = 0) -> None:
    print_table(
        [Column(), Column(wrap=True)],
        [(bold(account.name), dim(joined(*_traits(account))))],
        indent,
    )
    rows = [_window_row(window) for window in account.windows]
    if account.daily_usd:
        spent, daily = account.spent_usd, account.daily_usd
        rows.append(("today", _bar(100 * spent / daily, 100), f"${spent:.2f}", f"of ${daily:.2f}"))
    elif account.spent_usd:
        rows.append(("today", "", f"${account.spent_usd:.2f}", dim("no ceiling")))
    print_table([Column(), Column(), Column(right=True), Column(wrap=True)], rows, indent + 2)
    if account.reason:
        print_wrapped(Styled(account.reason.text, "yellow"), indent + 2)
        print_remedy(account.reason.remedy, indent + 2)
    for limit in account.model_limits:
        print_wrapped(Styled(limit.text, "yellow"), indent + 2)


def show_account_details(account: AccountView) -> None:
    show_account(account)
    program = None if account.command else account.found_at or account.program
    others = (option for option in ACCOUNT_OPTIONS if option.key not in _SHOWN_APART)
    fields = [
        ("pays", account.billing.words),
        ("model", account.model_words),
        ("program", program),
        ("version", account.version),
        *option_fields(others, account),
    ]
    print_fields([(label.lower(), value) for label, value in fields], indent=2)


def _traits(account: AccountView) -> Iterator[str]:
    yield account.driver
    if account.sign_in is not SignIn.EXISTING or not account.command:
        yield _SIGN_INS[account.sign_in]
    if account.found_at:
        yield "sandboxed" if account.sandboxed else "unsandboxed"
    if account.max_parallel > 1:
        yield f"{account.max_parallel} Runs at once"
    if account.focus:
        yield f"Focus on {account.focus}"
    if account.shift_until:
        yield f"Shift until {when(account.shift_until)}"


def _window_row(window: WindowView) -> Sequence[Part]:
    label, facts = _WINDOWS[window.window], [f"ceiling {window.ceiling:g}%"]
    if window.percent is None:
        return label, dim("unknown"), "", dim(facts[0])
    if window.resets_at:
        facts.append(f"resets {when(window.resets_at)}")
    if window.read_at and (age := time.time() - window.read_at.timestamp()) > _OLD_READING_SECONDS:
        facts.append(f"read {describe_duration(age)} ago")
    bar = _bar(window.percent, window.ceiling)
    return label, bar, f"{window.percent:.0f}%", dim(", ".join(facts))


def _bar(percent: float, ceiling: float) -> Styled:
    """Filled as far as is used, with a line at the ceiling."""
    is_wide = (terminal_width() or _WIDE_TERMINAL) >= _WIDE_TERMINAL
    cells = _WIDE_BAR_CELLS if is_wide else _NARROW_BAR_CELLS
    filled, mark = (round(cells * min(share, 100) / 100) for share in (percent, ceiling))
    bar = "█" * filled + "░" * (cells - filled)
    is_near = percent >= _NEAR_CEILING * ceiling
    colour = "red" if percent >= ceiling else "yellow" if is_near else "green"
    return Styled(f"{bar[:mark]}│{bar[mark:]}", colour)
