"""The first step: which coding tool does the work."""

from typing import NamedTuple

from PySide6.QtCore import QProcess
from PySide6.QtWidgets import QButtonGroup, QRadioButton, QWidget

from owl_desktop.agents.registry import driver_named
from owl_desktop.control.accounts import AccountView, AddAccount, FindTools, FoundTool, ProbeAccount
from owl_desktop.control.snapshot import Snapshot
from owl_desktop.core.errors import OwlError
from owl_desktop.core.remedy import Remedy
from owl_desktop.core.text import joined
from owl_desktop.gui.context import Context
from owl_desktop.gui.remedies import RemedyButton
from owl_desktop.gui.setup.account_dialog import AccountDialog, sign_in_words
from owl_desktop.gui.setup.first_launch.step import Choices, Step
from owl_desktop.gui.theme import SMALL, Tone, font
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.feedback import Banner
from owl_desktop.gui.widgets.labels import Label, literal
from owl_desktop.gui.widgets.layout import STRETCH, Card, column, holder, row
from owl_desktop.system.bundle import owl_argv

_INDENT = 24  # level with the text of a radio button


class _Option(NamedTuple):
    account: str  # the name that it has, or will get
    title: str
    text: str
    tone: Tone = Tone.MUTED
    is_usable: bool = True
    remedy: Remedy | None = None


class AgentStep(Step):
    name = "Agent"

    def __init__(self, context: Context, choices: Choices) -> None:
        lead = (
            "Queue coding work during the day. Owl gives it to an Agent while you are away, "
            "freezes the moment you are back, and has branches ready for your review."
        )
        super().__init__(context, choices, "Welcome to Owl", lead)
        self._tools: tuple[FoundTool, ...] = ()
        self._options: list[_Option] = []
        self.group = QButtonGroup(self)
        self._cards = QWidget()
        self._list = column(Label("Which Agent should do the work?", bold=True), self._cards, gap=8)
        self.again = Button("Look again", self.look, keys="Ctrl+R")
        about = "A separate login, a token, an API key, a program elsewhere, or any command"
        self.other = Button("Another way…", self._add_other, keys="Ctrl+Shift+N", tip=about)
        self._list.addWidget(self.form)
        self._list.addLayout(row(self.other, self.again, STRETCH))
        self.demo = Button("Watch the demo", self._start_demo, keys="Ctrl+D")
        text = "Only looking? The demo plays a night in half a minute."
        self.offer = Banner(text, Tone.ACCENT, "play", self.demo)
        self.body.addLayout(self._list)
        self.body.addWidget(self.offer)

    def look(self) -> None:
        self.send(FindTools(), "Looking for coding tools…", self._take_tools)

    def refresh(self, snapshot: Snapshot) -> None:
        accounts = snapshot.accounts()
        drivers = {account.driver for account in accounts}
        options = [_of_account(account) for account in accounts]
        options += [_of_tool(tool) for tool in self._tools if tool.driver not in drivers]
        if options != self._options:
            self._show_options(options, self._chosen())

    def submit(self) -> None:
        accounts = {each.name: each for each in self.context.link.snapshot.accounts()}
        if not (name := self._chosen()):
            advice = "Install Claude Code or Codex and look again, or choose “Another way”."
            self.refused.emit(OwlError(f"Owl has no Agent to work with yet. {advice}"))
        elif name in accounts:
            self._choose(accounts[name])
        else:
            self.send(AddAccount(name, name), "Adding the Account…", self._choose)

    def _chosen(self) -> str:
        number = self.group.checkedId()
        return self._options[number].account if number >= 0 else ""

    def _choose(self, account: AccountView) -> None:
        self.choices.account = account.name
        # Better to learn of a missing sign-in in the last step than in the morning.
        self.context.link.send(ProbeAccount(account.name))
        self.completed.emit()

    def _take_tools(self, tools: tuple[FoundTool, ...]) -> None:
        self._tools = tools
        self.refresh(self.context.link.snapshot)

    def _show_options(self, options: list[_Option], chosen: str) -> None:
        self._options = options
        for button in self.group.buttons():
            self.group.removeButton(button)
        old, self._cards = self._cards, holder(column(*map(self._card, enumerate(options)), gap=8))
        self._list.replaceWidget(old, self._cards)
        self._cards.show()  # now, or it could not take the focus
        usable = [number for number, each in enumerate(options) if each.is_usable]
        focus: QWidget = self.other
        if usable:
            focus = button = self.group.button(
                next((each for each in usable if options[each].account == chosen), usable[0])
            )
            button.setChecked(True)
            self.setTabOrder(self.other, button)  # from the end of the window's order,
            self.setTabOrder(button, self.other)  # to just before the buttons
        self.setFocusProxy(focus)
        if self.isVisible():
            focus.setFocus()
        old.hide()
        old.deleteLater()

    def _card(self, numbered: tuple[int, _Option]) -> Card:
        number, option = numbered
        button = QRadioButton(literal(option.title))
        button.setEnabled(option.is_usable)
        button.setFont(font(bold=True))
        button.setAccessibleName(option.title)
        button.setAccessibleDescription(option.text)
        self.group.addButton(button, number)
        text = Label(option.text, option.tone, scale=SMALL, wrap=True, selectable=True)
        text.setIndent(_INDENT)
        words = column(button, text, gap=2)
        line = row(words, RemedyButton(self.context, option.remedy))
        line.setStretchFactor(words, 1)
        return Card(line)

    def _add_other(self) -> None:
        AccountDialog(self, self.context, self._take_other).open()

    def _take_other(self, account: AccountView) -> None:
        self.form.clear_errors()
        self._show_options(self._options, account.name)

    def _start_demo(self) -> None:
        self.context.background.run(_launch_demo, self._announce_demo)

    def _announce_demo(self, _result: None) -> None:
        self.offer.set("The demo opens in a window of its own. Quit it to return.", icon="play")


def _of_account(account: AccountView) -> _Option:
    title = driver_named(account.driver).title
    if reason := account.reason:
        return _Option(account.name, account.name, reason.text, Tone.WARNING, remedy=reason.remedy)
    return _Option(
        account.name, account.name, joined(title, sign_in_words(account), account.found_at)
    )


def _of_tool(tool: FoundTool) -> _Option:
    title = driver_named(tool.driver).title
    if tool.path is None:
        return _Option(tool.driver, title, tool.problem or "", is_usable=False)
    if tool.problem:
        return _Option(tool.driver, title, tool.problem, Tone.WARNING)
    text = f"Found at {tool.path}. Owl uses the login that it already has."
    return _Option(tool.driver, title, text)


def _launch_demo() -> None:
    """It is another Owl, with a throwaway home, so it needs a process of its own."""
    program, *arguments = owl_argv()
    has_started, _ = QProcess.startDetached(program, [*arguments, "demo"])
    if not has_started:
        raise OwlError("The demo did not start. In a terminal, “owl demo” says why.")
