"""The evening's list for the terminal, printed as its findings come."""

from collections.abc import Iterator

from owl_desktop.cli.terminal.hints import remedy_hint
from owl_desktop.cli.terminal.output import Styled, bold, dim, say
from owl_desktop.cli.terminal.table import Column, Note, Row, print_table, print_wrapped
from owl_desktop.control.evening import Evening
from owl_desktop.core.evening.records import Level, Point, Topic
from owl_desktop.core.text import first_line, name_jobs

_COLOURS = {Level.PROBLEM: "red", Level.WARNING: "yellow", Level.OK: "green"}
_LEVEL_WIDTH = len(Level.PROBLEM)
_LONGEST_SUBJECT = 28


class EveningView:
    def __init__(self, *, is_silent: bool) -> None:
        self._is_silent = is_silent
        self._summary = ""
        self._subject_width = 0  # of the first table, so that later rows line up with it
        self._shown: set[tuple[str, str, Level, str]] = set()

    def show_news(self, evening: Evening, *, with_questions: bool = True) -> None:
        """Prints the findings that have settled since the last time.

        What is said of the questions changes with each answer, so that can be left for the end.
        """
        if self._is_silent:
            return
        if not self._summary:
            self._summary = evening.summary
            self._subject_width = max((len(_subject(p)) for p in evening.findings), default=0)
            print_wrapped(bold(evening.summary))
            if evening.findings:
                say()
        settled = [each for each in evening.findings if each.level is not Level.CHECKING]
        settled = [each for each in settled if with_questions or each.code != Topic.ASKING]
        rows = [
            row for each in settled if _key(each) not in self._shown for row in self._rows(each)
        ]
        self._shown.update(map(_key, settled))
        print_table([Column(), Column(), Column(wrap=True)], rows)

    def conclude(self, evening: Evening) -> None:
        """The verdict on a problem is left to the error that follows."""
        self.show_news(evening)
        if self._is_silent or not evening.findings:
            return
        say()
        if evening.summary != self._summary:
            print_wrapped(bold(evening.summary))
        if not evening.problems:
            print_wrapped(evening.verdict)

    def _rows(self, point: Point) -> Iterator[Row]:
        level = Styled(point.level.ljust(_LEVEL_WIDTH), _COLOURS.get(point.level))
        is_fine = point.level is Level.OK
        jobs = f" ({name_jobs(point.jobs)})" if point.jobs and not is_fine else ""
        text = dim(point.text) if is_fine else point.text + jobs
        yield level, bold(_subject(point).ljust(self._subject_width)), text
        for line in point.output.splitlines():
            yield Note(dim(f"│ {line}"))
        if point.remedy:
            yield Note(remedy_hint(point.remedy))


def doing(evening: Evening) -> str:
    subjects = [each.subject for each in evening.findings if each.level is Level.CHECKING]
    return first_line(f"Checking {', '.join(subjects)}", 70)


def _subject(point: Point) -> str:
    return first_line(point.subject, _LONGEST_SUBJECT)


def _key(point: Point) -> tuple[str, str, Level, str]:
    """A figure that has moved a little, such as the free space, is no news."""
    is_quiet = point.level in (Level.OK, Level.NOTE)
    return point.code, point.subject, point.level, "" if is_quiet else point.text
