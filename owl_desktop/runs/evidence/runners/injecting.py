"""Puts Owl's hooks and shims in a check's folder and environment."""

import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from owl_desktop.system.paths import resource


def copy_hooks(language: str, folder: Path) -> Path:
    hooks = folder / language
    hooks.mkdir(exist_ok=True)
    for file in resource("runners", language).glob("*.*"):
        shutil.copyfile(file, hooks / file.name)
    return hooks


def prepend(env: dict[str, str], variable: str, folder: Path) -> None:
    env[variable] = os.pathsep.join(filter(None, [str(folder), env.get(variable)]))


def add_shims(name: str, programs: Sequence[str], folder: Path, env: dict[str, str]) -> Path | None:
    """Puts the script `name` before these programs on the PATH, and returns its folder.

    A program that is missing gets no shim, since scripts ask whether it exists.
    """
    found = [program for program in programs if shutil.which(program, path=env.get("PATH", ""))]
    if not found or sys.platform == "win32":
        return None
    shims = folder / f"{name}-shim"
    shims.mkdir(exist_ok=True)
    parts = (resource("runners", "shims", f"{part}.sh").read_bytes() for part in ("head", name))
    script = b"\n".join(parts)
    for program in found:
        (shims / program).write_bytes(script)
        (shims / program).chmod(0o755)
    prepend(env, "PATH", shims)
    return shims
