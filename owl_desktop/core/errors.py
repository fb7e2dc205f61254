from collections.abc import Iterable

from owl_desktop.core.remedy import Remedy

# Codes of errors.
FROZEN_RUN_HOLDS_SLOT = "frozen_run_holds_slot"
TOO_MUCH_TO_KEEP = "too_much_to_keep"  # a worktree stays until the user confirms its removal
CREDENTIAL_IN_VARIABLE = "credential_in_variable"
UNSENT_COMMENTS = "unsent_comments"
NO_ROOM = "no_room"  # the disk is full, or the user's quota is


class OwlError(Exception):
    """A refusal or failure, in words for the user: what is wrong, and what would be right.

    `field` names the input at fault, so that a form can show the message beside it.
    `code` marks the few errors that a front end answers in a way of its own.
    `remedy` is what the user can do about it. `str()` gives the message and the remedy's command.
    """

    def __init__(
        self,
        message: str,
        *,
        field: str | None = None,
        code: str | None = None,
        remedy: Remedy | None = None,
    ) -> None:
        super().__init__(f"{message} {remedy}" if remedy else message)
        self.message = message
        self.field = field
        self.code = code
        self.remedy = remedy


def unknown_name(kind: str, name: str, known: Iterable[str], field: str | None = None) -> OwlError:
    """The error for a name that matches nothing, with the nearest name or else all of them."""
    import difflib  # every command would wait for it otherwise

    names = {each.casefold(): each for each in sorted(known)}
    if nearest := difflib.get_close_matches(name.casefold(), names, n=1):
        hint = f"Did you mean “{names[nearest[0]]}”?"
    elif names:
        hint = f"Choose from: {', '.join(names.values())}."
    else:
        hint = "There are none yet."
    return OwlError(f"There is no {kind} named “{name}”. {hint}", field=field)


def describe_os_error(error: OSError) -> str:
    place = f"{error.filename}: " if error.filename else ""
    return f"{place}{error.strerror or error}."
