"""The Agents' questions, each with a line for the answer."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from owl_desktop.control.evening import AnswerQuestion, Question
from owl_desktop.core.errors import OwlError
from owl_desktop.gui.context import Context
from owl_desktop.gui.kept_texts import KeptTexts, Texts
from owl_desktop.gui.theme import SMALL, Tone
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.labels import ElidedLabel, Label
from owl_desktop.gui.widgets.layout import Card, column, row


class QuestionCard(Card):
    settled = Signal()

    def __init__(self, context: Context, question: Question) -> None:
        self._link, self._question = context.link, question
        self.line = QLineEdit(placeholderText="Your answer becomes a note of the Job")
        self.line.setAccessibleName(f"Answer for #{question.job_id}")
        self.line.setAccessibleDescription(question.text)
        self.error = Label(tone=Tone.DANGER, scale=SMALL, wrap=True)
        self.answer = Button("Answer", self._answer)
        self.skip = Button("Skip", partial(self._send, ""), kind="quiet")
        super().__init__(
            ElidedLabel(f"#{question.job_id} {question.title}", Tone.MUTED, scale=SMALL),
            Label(question.text, bold=True, wrap=True, selectable=True),
            row(self.line, self.answer, self.skip),
            self.error,
        )
        self.error.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter would otherwise reach the dialog, and close it."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif self.skip.hasFocus():
            self.skip.click()
        else:
            self._answer()

    def _answer(self) -> None:
        if answer := self.line.text().strip():
            self._send(answer)

    def _send(self, answer: str) -> None:
        command = AnswerQuestion(self._question.job_id, self._question.text, answer)
        self._link.send(command, self._agreed, self._refused)

    def _agreed(self, _reply: None) -> None:
        self.settled.emit()

    def _refused(self, error: OwlError) -> None:
        self.error.say(error.message)


class QuestionList(QWidget):
    """What is typed and not sent is kept for the next time."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.cards: dict[str, QuestionCard] = {}
        self._settled: set[str] = set()
        self._typed: Texts = {}
        self._kept = KeptTexts(context.paths.data / "answers.json")
        self._kept.files.failed.connect(context.link.refused)
        self._kept.load(self._restore)
        self._list = column()
        self.setLayout(self._list)
        self.hide()

    @property
    def inputs(self) -> list[QWidget]:
        return [each for c in self.cards.values() for each in (c.line, c.answer, c.skip)]

    def show_questions(self, questions: Sequence[Question]) -> None:
        wanted = {f"{each.job_id} {each.text}": each for each in questions}
        self._settled &= wanted.keys()
        for key in self.cards.keys() - wanted.keys():
            self._remove(key)
        for key, question in wanted.items():
            if key not in self.cards and key not in self._settled:
                self._add(key, question)
        self.setVisible(bool(self.cards))

    def close_file(self) -> None:
        self._kept.files.close()

    def _add(self, key: str, question: Question) -> None:
        card = self.cards[key] = QuestionCard(self._context, question)
        card.line.setText(self._typed.get(key, ""))
        card.line.textEdited.connect(partial(self._keep, key))
        card.settled.connect(partial(self._settle, key))
        self._list.addWidget(card)
        card.show()

    def _restore(self, typed: Texts) -> None:
        self._typed = typed | self._typed
        for key, card in self.cards.items():
            card.line.setText(self._typed.get(key, ""))

    def _keep(self, key: str, text: str) -> None:
        typed = self._typed | {key: text}
        self._typed = {each: words for each, words in typed.items() if words}
        self._kept.save(self._typed)

    def _settle(self, key: str) -> None:
        self._settled.add(key)
        self._keep(key, "")
        if key in self.cards:
            self._remove(key)

    def _remove(self, key: str) -> None:
        card = self.cards.pop(key)
        if card.isAncestorOf(self.window().focusWidget()):
            following = next(iter(self.cards.values()), None)
            (following.line if following else self.window()).setFocus()
        card.hide()
        card.deleteLater()
