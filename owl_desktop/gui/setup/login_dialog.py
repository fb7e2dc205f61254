"""Runs a tool's own login without a terminal, then checks that it worked."""

import codecs
import re

from PySide6.QtCore import QProcess, QProcessEnvironment, Qt, QTimer, QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QLineEdit, QWidget

from owl_desktop.control.accounts import AccountView, GetLogin, LoginView, ProbeAccount
from owl_desktop.core.errors import OwlError
from owl_desktop.core.reasons import ReasonCode
from owl_desktop.core.text import printable
from owl_desktop.gui.context import Context
from owl_desktop.gui.remedies import RemedyButton
from owl_desktop.gui.theme import Tone
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.dialogs import Dialog
from owl_desktop.gui.widgets.feedback import Banner
from owl_desktop.gui.widgets.labels import Label
from owl_desktop.gui.widgets.layout import STRETCH, row
from owl_desktop.gui.widgets.reading import Passage, Reading, Style

_ADDRESS = re.compile(r"https://\S+(?=\s)")
_MOST_OUTPUT_CHARS = 20_000
_EXIT_WAIT_MS = 1000


class LoginDialog(Dialog):
    def __init__(self, parent: QWidget, context: Context, account: str) -> None:
        super().__init__(parent, f"Sign in to {account}", width=600)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._context, self._account = context, account
        self._printed = ""
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self.address = ""
        self.process = QProcess(self)
        self.process.setProcessChannelMode(QProcess.ProcessChannelMode.MergedChannels)
        self.process.readyRead.connect(self._read)
        self.process.finished.connect(self._exited)
        self.process.errorOccurred.connect(self._broke)
        self._lay_out()
        self._begin()

    def _lay_out(self) -> None:
        about = "Sign in on the tool’s own page, and paste the code here if it gives you one."
        self.open_page = Button("Open the sign-in page", self._open_page, kind="primary")
        self.copy = Button("Copy its address", self._copy_address)
        self.output = Reading("What the login prints", framed=True, follows=True)
        self.output.setMinimumHeight(150)
        self.code = QLineEdit(placeholderText="Code")
        self.code.setAccessibleName("Code")
        self.code.returnPressed.connect(self._send_code)
        self.send_code = Button("Send code", self._send_code)
        self.again = Button("Try again", self._begin)
        self.remedy = RemedyButton(self._context)
        self.problem = Banner("", Tone.DANGER, "alert", self.remedy, self.again)
        self.body.addWidget(Label(about, wrap=True))
        self.body.addLayout(row(self.open_page, self.copy, STRETCH))
        self.body.addWidget(self.output, 1)
        self.body.addLayout(row(self.code, self.send_code))
        self.body.addWidget(self.problem)

    def done(self, result: int) -> None:
        """No login outlives its dialog. Asking first lets a launcher end the real program."""
        process = self.process
        if process.state() is not QProcess.ProcessState.NotRunning:
            process.finished.disconnect(self._exited)
            process.setParent(self._context)
            process.finished.connect(process.deleteLater)
            process.terminate()
            QTimer.singleShot(_EXIT_WAIT_MS, process, process.kill)
        super().done(result)

    def _begin(self) -> None:
        self._printed = self.address = ""
        self.problem.hide()
        self._show_state()
        self.busy.start("Starting the login…")
        self._context.link.send(GetLogin(self._account), self._start, self._fail)

    def _start(self, login: LoginView) -> None:
        if not self.isVisible():
            return
        environment = QProcessEnvironment()
        for name, value in login.env.items():
            environment.insert(name, value)
        self.process.setProcessEnvironment(environment)
        self.process.start(login.argv[0], login.argv[1:])
        self.busy.start("Waiting for you to sign in…")
        self._show_state()
        self.code.setFocus()

    def _read(self) -> None:
        more = self._decoder.decode(self.process.readAll().data())
        self._printed = (self._printed + more)[-_MOST_OUTPUT_CHARS:]
        if not self.address and (found := _ADDRESS.search(printable(self._printed))):
            self.address = found[0]
        self._show_state()

    def _show_state(self) -> None:
        is_running = self.process.state() is not QProcess.ProcessState.NotRunning
        self.output.show_passages([Passage(Style.OUTPUT, self._printed.strip(), Tone.MUTED)])
        for widget in (self.open_page, self.copy):
            widget.setEnabled(is_running and bool(self.address))
        self.code.setEnabled(is_running)
        self.send_code.setEnabled(is_running)

    def _open_page(self) -> None:
        if not QDesktopServices.openUrl(QUrl(self.address)):
            self._copy_address()

    def _copy_address(self) -> None:
        QGuiApplication.clipboard().setText(self.address)
        self.busy.start("The address is on the clipboard. Open it in a browser…")

    def _send_code(self) -> None:
        if code := self.code.text().strip():
            self.process.write(f"{code}\n".encode())
            self.code.clear()

    def _broke(self, error: QProcess.ProcessError) -> None:
        if error is QProcess.ProcessError.FailedToStart:
            self._fail(OwlError(f"{self.process.program()}: {self.process.errorString()}"))

    def _exited(self, status: int, how: QProcess.ExitStatus) -> None:
        if status or how is QProcess.ExitStatus.CrashExit:
            self._fail(OwlError("The login did not finish. What it printed is above."))
            return
        self._show_state()
        self.busy.start("Checking the sign-in…")
        self._context.link.send(ProbeAccount(self._account), self._probed, self._fail)

    def _probed(self, account: AccountView) -> None:
        if account.reason and account.reason.code is ReasonCode.SIGN_IN:
            self._fail(OwlError(account.reason.text))
        else:
            self._context.toast(f"{account.name} is signed in.")
            self.accept()

    def _fail(self, error: OwlError) -> None:
        self.busy.stop()
        self._show_state()
        self.problem.set(error.message, Tone.DANGER, "alert")
        self.remedy.set_remedy(error.remedy)
        self.problem.show()
        self.again.setFocus()
