"""Puts the Agents' questions to the user, for `owl goodnight --ask`."""

import sys

import click

from owl_desktop.cli.connection import send
from owl_desktop.cli.params.inputs import read_source
from owl_desktop.cli.terminal.output import Styled, can_ask, dim, remark
from owl_desktop.control.evening import AnswerQuestion, Evening, Question
from owl_desktop.core.errors import OwlError
from owl_desktop.core.limits import MAX_PROMPT_BYTES
from owl_desktop.core.text import decode, first_line


class Answerer:
    """Reads a line for each question. At the end of the input, the rest stay open."""

    def __init__(self) -> None:
        self._piped: list[str] | None = None
        self._has_ended = False

    def answer_all(self, evening: Evening) -> bool:
        """Returns whether any question was answered or skipped."""
        settled = False
        for question in () if self._has_ended else evening.questions:
            if (answer := self._ask(question)) is None:
                self._has_ended = True
                break
            send(AnswerQuestion(question.job_id, question.text, answer))
            remark(dim(f"Noted for #{question.job_id}." if answer else "Skipped."))
            settled = True
        return settled

    def _ask(self, question: Question) -> str | None:
        remark("")
        remark(dim(f"#{question.job_id} {first_line(question.title, 70)}"))
        remark(Styled(question.text, bold=True))
        if not can_ask():
            return self._next_piped_line()
        click.echo("Your answer, or Enter to skip: ", nl=False, err=True)
        line = sys.stdin.readline()
        return line.strip() if line else None

    def _next_piped_line(self) -> str | None:
        if self._piped is None:
            data, name = read_source("-", MAX_PROMPT_BYTES)
            if len(data) > MAX_PROMPT_BYTES:
                raise OwlError(f"{name} is too long for answers. Give one line for each question.")
            self._piped = decode(data, name).splitlines()
        return self._piped.pop(0).strip() if self._piped else None
