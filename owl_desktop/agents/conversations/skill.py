"""The skill with which the user hands a conversation over from inside their tool."""

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from owl_desktop.agents.text import decode_file
from owl_desktop.control.conversations import SkillState
from owl_desktop.core.errors import OwlError, describe_os_error
from owl_desktop.core.limits import MIB
from owl_desktop.core.quoting import command_line
from owl_desktop.system.bundle import console_argv
from owl_desktop.system.folders import is_link
from owl_desktop.system.paths import Paths

NAME = "owl"
_MAIN = "SKILL.md"
_SEAL = "<!-- Written by “owl integrate”, which leaves it alone once it is edited. {} -->\n"
_SEALED = re.compile(r"(?P<text>.*)<!-- [^\n]* (?P<digest>[0-9a-f]{16}) -->\s*", re.S)
_OPENING = "The user wants Owl to carry this work on while they are away."
_TEXT = """\
---
name: {name}
description: Hands this conversation and the uncommitted changes to Owl, to finish unattended.
{front}---

{opening} {wish}

1. Do no more of the work yourself. Do not commit, stash or change any file.
2. Write a prompt for whoever carries on. They get this conversation, but can ask nothing, so say
   what is left and what done looks like. Its first line is the title of the Job.
3. Run the command below once, from the folder that you work in. It must reach the Owl app, so ask
   to run it outside your sandbox if you have one. Never choose another OWL_HOME.
4. If it asks which Project, add `--project NAME`. If it refuses for another reason, stop.
5. Tell the user what it printed.

```sh
{owl} add --conversation "{conversation}" --with-changes - <<'END_OF_PROMPT'
Your prompt
END_OF_PROMPT
```

"""


class Skill(NamedTuple):
    """What differs from tool to tool."""

    call: str  # what the user types
    conversation: str  # stands for the id of the conversation that the skill is used in
    wish: str
    front: str = ""
    beside: tuple[tuple[str, str], ...] = ()  # further files, each with its text


def is_in(message: str) -> bool:
    """Whether a message of a conversation is this skill, which no Agent of Owl's may get."""
    return _OPENING in message


def files_of(skill: Skill, tool_folder: Path) -> list[Path]:
    folder = tool_folder / "skills" / NAME
    return [folder / _MAIN, *(folder / name for name, _ in skill.beside)]


def state_of(skill: Skill, tool_folder: Path) -> SkillState:
    main, *others = files_of(skill, tool_folder)
    if is_link(main.parent) or main.parent.is_file():
        return SkillState.FOREIGN
    for file, (_, text) in zip(others, skill.beside, strict=True):
        if os.path.lexists(file) and _text_of(file) != text:
            return SkillState.FOREIGN
    if not os.path.lexists(main):
        return SkillState.ABSENT
    sealed = _SEALED.fullmatch(_text_of(main))
    is_own = sealed and sealed["digest"] == _digest(sealed["text"])
    return SkillState.INSTALLED if is_own else SkillState.FOREIGN


def install(skill: Skill, tool_folder: Path, paths: Paths) -> None:
    _require_own(skill, tool_folder)
    home = "" if paths == Paths.standard() else f"OWL_HOME={command_line([str(paths.data)])} "
    owl = home + command_line(console_argv())
    text = _TEXT.format(name=NAME, opening=_OPENING, owl=owl, **skill._asdict())
    texts = [text + _SEAL.format(_digest(text)), *(text for _, text in skill.beside)]
    try:
        # The main file comes last, since the others keep the model from using it unasked.
        for file, each in reversed(list(zip(files_of(skill, tool_folder), texts, strict=True))):
            file.parent.mkdir(parents=True, exist_ok=True)
            (partial := file.with_suffix(".partial")).write_bytes(each.encode())
            partial.replace(file)
    except OSError as error:
        raise OwlError(f"Owl cannot write the skill. {describe_os_error(error)}") from error


def remove(skill: Skill, tool_folder: Path) -> None:
    """Leaves whatever else the user has put in the skill's folder."""
    _require_own(skill, tool_folder)
    files = files_of(skill, tool_folder)
    try:
        for file in files:
            file.unlink(missing_ok=True)
    except OSError as error:
        raise OwlError(f"Owl cannot remove the skill. {describe_os_error(error)}") from error
    for file in reversed(files):
        with suppress(OSError):
            file.parent.rmdir()


def _require_own(skill: Skill, tool_folder: Path) -> None:
    if state_of(skill, tool_folder) is SkillState.FOREIGN:
        raise OwlError(
            f"{files_of(skill, tool_folder)[0].parent} holds a skill that Owl did not write, or "
            "that was edited since. Owl leaves it alone, so move it away first."
        )


def _text_of(file: Path) -> str:
    """A dotfile manager or an editor may have changed the line endings."""
    with suppress(OSError):
        if file.is_file() and not file.is_symlink() and file.stat().st_size < MIB:
            return decode_file(file.read_bytes()).replace("\r\n", "\n")
    return ""


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
