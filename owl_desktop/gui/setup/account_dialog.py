"""Adding an Account, or changing one."""

from collections.abc import Callable
from functools import partial

from msgspec import UNSET
from PySide6.QtWidgets import QLineEdit, QWidget

from owl_desktop.agents.registry import DRIVERS, driver_named
from owl_desktop.control.accounts import AccountOptions, AccountView, AddAccount, EditAccount
from owl_desktop.core.accounts import Account, SignIn
from owl_desktop.core.errors import OwlError
from owl_desktop.core.limits import MAX_PARALLEL
from owl_desktop.core.units import parse_money, parse_percent
from owl_desktop.gui.context import Context
from owl_desktop.gui.setup.inputs import Counter, Picker, VariablesEdit
from owl_desktop.gui.setup.login_dialog import LoginDialog
from owl_desktop.gui.widgets.form import Form
from owl_desktop.gui.widgets.form_dialog import FormDialog
from owl_desktop.system.secrets import Secrets

_SIGN_INS = {
    SignIn.EXISTING: "Existing login",
    SignIn.SEPARATE: "Separate login",
    SignIn.TOKEN: "Token",
    SignIn.API_KEY: "API key",
}
_ABOUT_SIGN_IN = {
    SignIn.EXISTING: "The login that the tool already has on this machine.",
    SignIn.SEPARATE: "A login of this Account’s own. Owl opens it once the Account is saved.",
    SignIn.TOKEN: "A subscription’s token, kept in the system’s keyring.",
    SignIn.API_KEY: "Paid by use, and kept in the system’s keyring.",
}
_DEFAULTS = Account(id=0, name="", driver="")


def sign_in_words(account: AccountView) -> str:
    return _ways(account.driver)[account.sign_in]


def _ways(driver: str) -> dict[str, str]:
    words = _SIGN_INS | ({SignIn.EXISTING: "No sign-in"} if driver == "command" else {})
    return {way: words[way] for way in driver_named(driver).sign_ins}


class AccountDialog(FormDialog):
    """`on_saved` comes after the login, for an Account that needs a new one."""

    def __init__(
        self,
        parent: QWidget,
        context: Context,
        on_saved: Callable[[AccountView], object],
        account: AccountView | None = None,
    ) -> None:
        super().__init__(parent, context, f"Edit {account.name}" if account else "Add an Account")
        self._parent, self._on_saved, self._account = parent, on_saved, account
        self._keyring_problem: str | None = None
        self.form = Form()
        self._add_identity()
        self.limits = Form()
        self._add_limits()
        self.show_forms({"Sign-in": self.form, "Ceilings": self.limits}, height=500)
        self.add_submit("Save" if account else "Add Account", self._save)
        self.driver.currentIndexChanged.connect(self._offer_sign_ins)
        self.sign_in.currentIndexChanged.connect(self._show_what_applies)
        self._offer_sign_ins()
        if account:
            self._fill(account)
        self.name.setFocus()
        context.background.run(Secrets(context.paths).problem, self._note_keyring)

    def _add_identity(self) -> None:
        add = self.form.add
        self.name = add("name", "Name", QLineEdit())
        self.driver = add("driver", "Driver", Picker({each.name: each.title for each in DRIVERS}))
        about = "Runs through the shell in the Job’s worktree, with the prompt on standard input."
        self.command = add("command", "Command", QLineEdit(), about)
        self.sign_in = add("sign_in", "Sign-in", Picker())
        self.secret = add("secret", "Secret", QLineEdit(echoMode=QLineEdit.EchoMode.Password))
        self.program = add("program", "Program", QLineEdit(placeholderText="Found by itself"))
        self.env = add("env", "Variables", VariablesEdit(), "For its Agents. Stored as plain text.")

    def _add_limits(self) -> None:
        add = self.limits.add
        about = "Owl stops at this share of the window, your own use included."
        five_hour, weekly = f"{_DEFAULTS.five_hour_ceiling:g}%", f"{_DEFAULTS.weekly_ceiling:g}%"
        self.five_hour = add("five_hour_ceiling", "Five hours", QLineEdit(five_hour), about)
        self.weekly = add("weekly_ceiling", "The week", QLineEdit(weekly))
        about = "In US dollars, from midnight. An API key must have one."
        self.daily_usd = add(
            "daily_usd", "Money a day", QLineEdit(placeholderText="No limit"), about
        )
        about = "US dollars a million tokens, for a tool that reports only tokens."
        self.price = add(
            "usd_per_million_tokens",
            "Price",
            QLineEdit(placeholderText="The Driver’s estimate"),
            about,
        )
        self.max_parallel = add("max_parallel", "Runs at once", Counter(1, MAX_PARALLEL))

    def _fill(self, account: AccountView) -> None:
        self.name.setText(account.name)
        self.driver.choose(account.driver)
        self.driver.setEnabled(False)
        self.sign_in.choose(account.sign_in)
        self.command.setText(account.command or "")
        self.program.setText(account.program or "")
        self.env.set_variables(account.env)
        self.five_hour.setText(f"{account.five_hour:g}%")
        self.weekly.setText(f"{account.weekly:g}%")
        for line, usd in (
            (self.daily_usd, account.daily_usd),
            (self.price, account.usd_per_million_tokens),
        ):
            line.setText("" if usd is None else f"{usd:g}")
        self.max_parallel.setValue(account.max_parallel)

    def _note_keyring(self, problem: str | None) -> None:
        self._keyring_problem = problem
        self._show_what_applies()

    def _offer_sign_ins(self) -> None:
        self.sign_in.offer(_ways(self.driver.value()))
        self._show_what_applies()

    @property
    def _runs_command(self) -> bool:
        return self.driver.value() == "command"

    @property
    def _way(self) -> SignIn:
        return SignIn(self.sign_in.value() or SignIn.EXISTING)

    def _show_what_applies(self) -> None:
        way = self._way
        self.name.setPlaceholderText(self.driver.value())
        problem = self._keyring_problem if way.has_secret else None
        about = "" if self._runs_command and not way.has_secret else _ABOUT_SIGN_IN[way]
        self.form.set_hint("sign_in", problem or about)
        self.form.set_shown("command", self._runs_command)
        self.form.set_shown("program", not self._runs_command)
        self.form.set_shown("secret", way.has_secret and not problem)
        has_one = self._account is not None and self._account.sign_in is way
        self.secret.setPlaceholderText("Leave empty to keep it" if has_one else "Paste it here")

    def _save(self) -> None:
        name, options = self.name.text().strip() or self.driver.value(), self._options()
        self._check(options)
        if self._account is None:
            self.send(AddAccount(name, self.driver.value(), options), self._saved)
        else:
            new_name = None if name == self._account.name else name
            self.send(EditAccount(self._account.name, options, new_name), self._saved)

    def _saved(self, account: AccountView) -> None:
        was_separate = self._account is not None and self._account.sign_in is SignIn.SEPARATE
        finish = partial(self._on_saved, account)
        if account.sign_in is SignIn.SEPARATE and not was_separate:
            login = LoginDialog(self._parent, self.context, account.name)
            login.finished.connect(lambda: finish())
            login.open()
        else:
            finish()

    def _check(self, options: AccountOptions) -> None:
        """What the Scheduler would refuse in the words of the command line."""
        if self._way.has_secret and self._keyring_problem:
            raise OwlError(self._keyring_problem, field="sign_in")
        if options.command == "":
            raise OwlError("Say which command to run.", field="command")
        if self._way is SignIn.API_KEY and options.daily_usd is None:
            raise OwlError("An API key needs a ceiling in money, such as 5.", field="daily_usd")

    def _options(self) -> AccountOptions:
        secret = self.secret.text().strip() if self._way.has_secret else ""
        return AccountOptions(
            sign_in=self._way,
            secret=secret or UNSET,
            program=None if self._runs_command else self.program.text().strip() or None,
            command=self.command.text().strip() if self._runs_command else None,
            env=self.env.variables(),
            five_hour_ceiling=parse_percent(self.five_hour.text(), "five_hour_ceiling"),
            weekly_ceiling=parse_percent(self.weekly.text(), "weekly_ceiling"),
            daily_usd=_money(self.daily_usd, "daily_usd"),
            usd_per_million_tokens=_money(self.price, "usd_per_million_tokens"),
            max_parallel=self.max_parallel.value(),
        )


def _money(line: QLineEdit, field: str) -> float | None:
    return parse_money(line.text(), field) if line.text().strip() else None
