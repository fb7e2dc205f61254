"""The one place where errors become messages and exit statuses."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress

import click

from owl_desktop.cli.terminal.hints import remedy_hint
from owl_desktop.cli.terminal.output import complain, remark
from owl_desktop.core.errors import CREDENTIAL_IN_VARIABLE, OwlError, describe_os_error
from owl_desktop.core.remedy import Remedy

_REFUSED = 1
_INTERRUPTED = 130
# The window shows the same sentences, so they name no flag. By the error's code, or else its field.
_FLAGS = {
    "command": "--command and --program",
    "program": "--program and --command",
    "daily_usd": "--daily-usd",
    CREDENTIAL_IN_VARIABLE: "--token-stdin and --api-key-stdin",
}


def exit_status_of(run: Callable[[], int | None]) -> int:
    try:
        status = run()
        sys.stdout.flush()
    except OwlError as error:
        flags = None if error.remedy else _FLAGS.get(error.code or error.field or "")
        return _refuse(f"{error.message} See {flags}." if flags else error.message, error.remedy)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.message, err=True)
        return error.exit_code
    except click.ClickException as error:
        return _explain_usage(error)
    except (click.Abort, KeyboardInterrupt):
        return _INTERRUPTED
    except BrokenPipeError:
        _discard_output()
        return _REFUSED
    except OSError as error:
        _discard_output()
        return _refuse(describe_os_error(error))
    except Exception as error:
        return _refuse(f"Owl met a fault of its own: {error!r}.{_log_fault()}")
    return status or 0


def _refuse(message: str, remedy: Remedy | None = None) -> int:
    complain(message)
    if remedy:
        remark(remedy_hint(remedy))
    return _REFUSED


def _explain_usage(error: click.ClickException) -> int:
    _refuse(error.format_message())
    if isinstance(error, click.UsageError) and error.ctx:
        remark(error.ctx.get_usage())
        remark(f"Try “{error.ctx.command_path} --help”.")
    return error.exit_code


def _discard_output() -> None:
    """Python flushes once more as it exits, and would complain if the output is what failed."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _log_fault() -> str:
    """Keeps the traceback for a bug report, and says where."""
    import traceback

    from owl_desktop.system.paths import Paths

    with suppress(OSError):
        paths = Paths.current()
        paths.create()
        file = paths.logs / "cli-fault.log"
        file.write_text(traceback.format_exc(), encoding="utf-8", errors="replace")
        return f" The details are in {file}."
    return ""
