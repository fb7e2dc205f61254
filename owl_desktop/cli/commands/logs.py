"""`owl logs`."""

import codecs
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import click

from owl_desktop.agents.driver import Entry, EntryKind
from owl_desktop.cli.connection import send
from owl_desktop.cli.params.options import JOB_ID, at_most_one, count, examples, json_option
from owl_desktop.cli.terminal.output import Styled, is_terminal, print_json_array, remark, say_lines
from owl_desktop.cli.views.wording import coloured, remedy_of
from owl_desktop.control.jobs import AwaitRun, JobDetail, RunView, ShowJob
from owl_desktop.core.errors import OwlError
from owl_desktop.core.limits import MIB
from owl_desktop.core.sentences import first_sentence
from owl_desktop.core.text import counted, printable

_CHUNK_BYTES = 64 * 1024
_LONGEST_LINE_BYTES = 4 * MIB
_LOOK_AGAIN_SECONDS = 0.1
_HIGHEST_RUN_NUMBER = 1_000_000
_LOOKS = {  # what comes before the text, and its style
    EntryKind.MESSAGE: Styled(""),
    EntryKind.COMMAND: Styled("$ ", "cyan"),
    EntryKind.OUTPUT: Styled("  ", dim=True),
    EntryKind.EDIT: Styled("* ", "green"),
    EntryKind.NOTE: Styled("· ", "yellow"),
    EntryKind.ERROR: Styled("! ", "red"),
}


@click.command(epilog=examples("owl logs 7 -f", "owl logs 7 --run 1 --raw > run-1.jsonl"))
@click.argument("job_id", metavar="ID", type=JOB_ID)
@click.option("-f", "--follow", is_flag=True, help="Keep printing until the Run ends.")
@click.option(
    "--run", "number", type=count(1, _HIGHEST_RUN_NUMBER), help="Which Run; the last by default."
)
@click.option("--raw", is_flag=True, help="Print the tool's own output, not a transcript.")
@json_option
def logs(job_id: int, follow: bool, number: int | None, raw: bool, as_json: bool) -> None:
    """Print what a Job's Agent said and did."""
    at_most_one(raw=raw, json=as_json)
    job = send(ShowJob(job_id))
    run = _chosen_run(job, number)
    ending = _Ending(job, run, wait=follow and run.outcome is None)
    chunks = _chunks(Path(run.log), ending.reached)
    if raw:
        _print_raw(chunks)
    elif as_json:
        print_json_array(_transcript(job.driver, chunks))
    else:
        for entries in _transcript(job.driver, chunks):
            say_lines(line for entry in entries for line in _lines_of(entry))
    if not Path(run.log).exists():
        remark(f"Run {run.number} has no log: its Agent did not start, or the log has expired.")
    if (ended := ending.run).outcome and not (raw or as_json):
        words = f"Run {run.number} ended: {ended.outcome}. {first_sentence(ended.detail)}"
        remark(coloured(ended.outcome)._replace(text=words))


def _chosen_run(job: JobDetail, number: int | None) -> RunView:
    if not job.runs:
        why = f" {job.reason.text}" if job.reason else ""
        raise OwlError(f"#{job.id} has had no Run yet.{why}", remedy=remedy_of(job))
    if number is None:
        return job.runs[-1]
    for run in job.runs:
        if run.number == number:
            return run
    raise OwlError(f"#{job.id} has no Run {number}: it has had {counted(len(job.runs), 'Run')}.")


class _Ending:
    """Waits for a Run's end beside the reading of its log."""

    def __init__(self, job: JobDetail, run: RunView, wait: bool) -> None:
        self.run = run
        self.reached = threading.Event()
        if wait:
            threading.Thread(target=self._wait, args=(job.id,), daemon=True).start()
        else:
            self.reached.set()

    def _wait(self, job_id: int) -> None:
        try:
            with suppress(OwlError):  # the app has gone, and so has the Run
                self.run = _chosen_run(send(AwaitRun(job_id, self.run.id)), self.run.number)
        finally:
            self.reached.set()


def _chunks(log: Path, ended: threading.Event) -> Iterator[bytes]:
    offset = 0
    while True:
        is_last_look = ended.is_set()
        with suppress(FileNotFoundError), log.open("rb") as file:
            # A log that has reached its limit shrinks, when its middle is cut out.
            offset = file.seek(min(offset, file.seek(0, 2)))
            while chunk := file.read(_CHUNK_BYTES):
                offset += len(chunk)
                yield chunk
        if is_last_look:
            return
        ended.wait(_LOOK_AGAIN_SECONDS)


def _print_raw(chunks: Iterable[bytes]) -> None:
    decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
    for chunk in chunks:
        if is_terminal():
            click.echo(printable(decoder.decode(chunk)), nl=False)
        else:
            sys.stdout.buffer.write(chunk)
            sys.stdout.buffer.flush()


def _transcript(driver: str, chunks: Iterable[bytes]) -> Iterator[list[Entry]]:
    """What each chunk adds. Only the start of a very long line is kept."""
    from owl_desktop.agents.registry import driver_named

    transcript, unfinished = driver_named(driver).transcript(), bytearray()
    for chunk in chunks:
        start, *rest = chunk.split(b"\n")
        unfinished += start[: max(0, _LONGEST_LINE_BYTES - len(unfinished))]
        if rest:
            lines, unfinished = [bytes(unfinished), *rest[:-1]], bytearray(rest[-1])
            yield [entry for line in lines for entry in transcript.feed(line)]
    if unfinished:
        yield transcript.feed(bytes(unfinished))


def _lines_of(entry: Entry) -> Iterator[list[Styled]]:
    look = _LOOKS[entry.kind]
    for index, line in enumerate(entry.text.splitlines()):
        lead = " " * len(look.text) if index else look.text
        yield [look._replace(text=lead + line)]
