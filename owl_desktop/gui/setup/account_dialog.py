"""Adding an Account, or changing one."""

from collections.abc import Callable
from functools import partial

from msgspec import UNSET
from PySide6.QtWidgets import QLineEdit, QWidget

from owl_desktop.agents.registry import DRIVERS, driver_named
from owl_desktop.control.accounts import AccountOptions, AccountView, AddAccount, EditAccount
from owl_desktop.core.accounts import ACCOUNT_OPTIONS, AccountSection, SignIn
from owl_desktop.core.errors import OwlError
from owl_desktop.gui.context import Context
from owl_desktop.gui.setup.account_pacing import Pacing
from owl_desktop.gui.setup.inputs import Picker
from owl_desktop.gui.setup.login_dialog import LoginDialog
from owl_desktop.gui.setup.option_form import OptionForm, changes_in, section_forms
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
        self.form = OptionForm(context, ACCOUNT_OPTIONS)
        self._add_identity()
        own = {AccountSection.SIGN_IN: self.form, AccountSection.CEILINGS: self._begin_ceilings()}
        self._sections = section_forms(context, ACCOUNT_OPTIONS, own)
        self.show_forms(self._sections, height=620)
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
        self.driver = add(
            "driver", "Coding tool", Picker({each.name: each.title for each in DRIVERS})
        )
        self.form.add_option("command")
        self.sign_in = add("sign_in", "Sign-in", Picker())
        self.secret = add("secret", "Secret", QLineEdit(echoMode=QLineEdit.EchoMode.Password))

    def _begin_ceilings(self) -> OptionForm:
        """The chart of the week goes below the two options that it draws."""
        form = OptionForm(self.context, ACCOUNT_OPTIONS)
        for key in ("five_hour_ceiling", "weekly_ceiling", "daily_share"):
            form.add_option(key)
        self.pacing = form.add("pacing", "", Pacing(form))
        return form

    def _fill(self, account: AccountView) -> None:
        self.name.setText(account.name)
        self.driver.choose(account.driver)
        self.driver.setEnabled(False)
        self.sign_in.choose(account.sign_in)
        for form in self._sections.values():
            form.fill(account)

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
        self._check()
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

    def _check(self) -> None:
        """What the Scheduler would refuse in the words of the command line."""
        if self._way.has_secret and self._keyring_problem:
            raise OwlError(self._keyring_problem, field="sign_in")
        if self._runs_command and not self.form.value("command"):
            raise OwlError("Say which command to run.", field="command")
        ceilings = self._sections[AccountSection.CEILINGS]
        if self._way is SignIn.API_KEY and ceilings.value("daily_usd") is None:
            raise OwlError("An API key needs a ceiling in money, such as 5.", field="daily_usd")

    def _options(self) -> AccountOptions:
        secret = self.secret.text().strip() if self._way.has_secret else ""
        changes = changes_in(self._sections.values())
        changes.pop("program" if self._runs_command else "command", None)  # it is hidden
        return AccountOptions(sign_in=self._way, secret=secret or UNSET, **changes)
