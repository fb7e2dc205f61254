"""The Accounts page: how much of each Account is used, and whether it can work."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedLayout

from owl_desktop.control.accounts import AccountView, ProbeAccount, RemoveAccount
from owl_desktop.control.app import StopShift
from owl_desktop.control.command import Done
from owl_desktop.control.snapshot import Snapshot
from owl_desktop.core.errors import OwlError
from owl_desktop.gui.context import Context
from owl_desktop.gui.remedies import RemedyButton
from owl_desktop.gui.setup import account_cells
from owl_desktop.gui.setup.account_dialog import AccountDialog
from owl_desktop.gui.setup.login_dialog import LoginDialog
from owl_desktop.gui.setup.shift_dialog import ShiftDialog
from owl_desktop.gui.theme import Tone
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.dialogs import confirm
from owl_desktop.gui.widgets.feedback import Banner, Busy, EmptyState
from owl_desktop.gui.widgets.layout import STRETCH, column, holder, row
from owl_desktop.gui.widgets.page import Page
from owl_desktop.gui.widgets.tables.view import TableView

_AGEING_MS = 30_000


class AccountsPage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "Accounts")
        self.add_actions(Button("Add Account", self.add, kind="primary", keys="Ctrl+Shift+N"))
        self.table: TableView[AccountView] = TableView(
            "Accounts",
            account_cells.COLUMNS,
            lambda account: account.name,
            lambda account: account_cells.describe(account, context.link.snapshot),
            lines=3,
        )
        self.remedy = RemedyButton(context)
        self.notice, self.busy = Banner("", Tone.ACCENT, "info", self.remedy), Busy()
        self.about = Banner("", Tone.MUTED, "info")
        self.remove = Button("Remove", self._remove, keys="Del")
        self.edit = Button("Edit", self._edit, keys="Ctrl+E")
        self.sign_in = Button("Sign in", self._sign_in, keys="Ctrl+L")
        about = "Make one small request, to read its usage and test its sign-in"
        self.check = Button("Check now", self._check, keys="Ctrl+R", tip=about)
        self.shift = Button("Start Shift", self._toggle_shift, keys="Ctrl+G")
        buttons = row(
            self.busy, STRETCH, self.remove, self.edit, self.sign_in, self.check, self.shift
        )
        self.empty = EmptyState(
            "accounts",
            "No Accounts yet",
            "An Account is a subscription or key for one coding tool, such as Claude Code or "
            "Codex. Add one, and Owl will use only the share of it that you allow.",
            Button("Add Account", self.add, kind="primary"),
        )
        self._stack = QStackedLayout()
        self.body.addLayout(self._stack)
        self._stack.addWidget(self.empty)
        self._stack.addWidget(holder(column(self.table, self.notice, self.about, buttons)))
        self.setFocusProxy(self.table)
        self.table.selection_changed.connect(self._show_selected)
        self.table.opened.connect(self._edit)
        self._ageing = QTimer(self, interval=_AGEING_MS)
        self._ageing.timeout.connect(self._age_readings)

    def add(self) -> None:
        self._open_form(None)

    def refresh(self, snapshot: Snapshot) -> None:
        accounts = snapshot.accounts()
        self.table.set_items(accounts)
        if accounts and self.table.current() is None:
            self.table.select(accounts[0].name)
        self._stack.setCurrentIndex(bool(accounts))
        self._show_selected()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._ageing.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._ageing.stop()

    def _age_readings(self) -> None:
        self.refresh(self.context.link.snapshot)

    def _show_selected(self) -> None:
        account = self.table.current()
        if account is None:
            return
        self.about.set(account_cells.about(account), Tone.MUTED)
        self.notice.set(account.reason.text if account.reason else "", Tone.WARNING, "warning")
        self.notice.setVisible(account.reason is not None)
        self.remedy.set_remedy(account.reason.remedy if account.reason else None)
        has_tool = account.driver != "command"
        self.sign_in.setEnabled(has_tool or account.sign_in.has_secret)
        self.shift.set_label("Stop Shift" if account.shift_until else "Start Shift")

    def _open_form(self, account: AccountView | None) -> AccountDialog:
        dialog = AccountDialog(self, self.context, self._select, account)
        dialog.open()
        return dialog

    def _select(self, account: AccountView) -> None:
        self.table.select(account.name)

    def _edit(self) -> None:
        if account := self.table.current():
            self._open_form(account)

    def _sign_in(self) -> None:
        account = self.table.current()
        if account and account.sign_in.has_secret:
            self._open_form(account).secret.setFocus()
        elif account:
            LoginDialog(self, self.context, account.name).open()

    def _remove(self) -> None:
        if account := self.table.current():
            text = "Owl forgets its secret or separate login. Its finished Jobs stay."
            remove = partial(self.context.link.send, RemoveAccount(account.name), self._removed)
            confirm(self, f"Remove {account.name}?", text, "Remove", remove)

    def _removed(self, done: Done) -> None:
        self.context.toast(done.message)

    def _check(self) -> None:
        if (account := self.table.current()) and self.busy.isHidden():
            self.busy.start(f"Checking {account.name}…")
            self.context.link.send(ProbeAccount(account.name), self._checked, self._not_checked)

    def _checked(self, account: AccountView) -> None:
        self.busy.stop()
        self.context.toast(account.reason.text if account.reason else f"{account.name} is ready.")

    def _not_checked(self, error: OwlError) -> None:
        self.busy.stop()
        self.context.link.refused.emit(error)

    def _toggle_shift(self) -> None:
        account = self.table.current()
        if account is None:
            return
        if account.shift_until is None:
            ShiftDialog(self, self.context, account.name).open()
        elif any(shift.account == account.name for shift in self.context.link.snapshot.shifts()):
            self.context.link.send(StopShift(account.name))
        else:
            text = f"{account.name} is working in a Shift that covers every Account."
            stop = partial(self.context.link.send, StopShift())
            confirm(self, "Stop every Shift?", text, "Stop", stop)
