"""Reads the batch files that npm and pnpm write for a package's programs.

Running what such a shim would run keeps cmd.exe away from the arguments.
"""

import re
from pathlib import Path
from typing import NamedTuple

_QUOTED = r'"[^"]+"'
# A line that runs the program. The jump to no label makes cmd.exe forget the batch file first.
_CALL = re.compile(
    rf"[ @]*(?:(?:endlocal & )?goto #_undefined_# .* & )?(?P<program>node|{_QUOTED})"
    rf"(?P<options>(?: +-[\w=.-]+)*) *(?P<script>{_QUOTED})? +%\*",
    re.IGNORECASE,
)
# Every other line of a shim is one of these. A batch file that does more must be run as it is.
_HOUSEKEEPING = re.compile(
    r"[ @]*(|echo off|setlocal.*|endlocal|goto start|:\w+|call :find_dp0|exit /b|\)|\) else \("
    rf'|if (exist {_QUOTED}|not defined node_path) \(|set "?(dp0|_prog|pathext|node_path)=.*'
    r'|.*(_pnpm_|chcp\.com).*|set "errorlevel=")',  # pnpm's, for a path that is not ASCII
    re.IGNORECASE,
)
_NODE_PATH = re.compile(r'SET "NODE_PATH=([^"]+)"')
_OWN_FOLDER = re.compile(r"^(?:%dp0%|%~dp0)\\?")
_NPMS_NODE, _PNPMS_NODE = 'SET "_prog=%dp0%\\node.exe"', '"%~dp0\\node.exe"'


class Target(NamedTuple):
    program: str  # a path, or a name to look for on the PATH
    arguments: list[str]
    node_path: str  # where pnpm has Node.js look for the package's dependencies


def behind_shim(shim: Path) -> Target | None:
    """`None` if this batch file is no shim for a program or a Node.js script."""
    text = shim.read_text("utf-8", errors="replace")
    if not (call := _only_call(text)):
        return None
    if call["program"] == "node" or (call["program"] == '"%_prog%"' and _NPMS_NODE in text):
        beside = shim.with_name("node.exe")
        program = str(beside) if beside.exists() else "node"
    else:
        program = _path(call["program"], shim)
    script = [_path(call["script"], shim)] if call["script"] else []
    found = _NODE_PATH.search(text)
    node_path = ";".join(_path(each, shim) for each in found[1].split(";")) if found else ""
    if any("%" in each.replace(str(shim.parent), "") for each in (program, *script, node_path)):
        return None  # it depends on a variable
    return Target(program, [*call["options"].split(), *script], node_path)


def _only_call(text: str) -> re.Match[str] | None:
    calls = []
    for line in text.splitlines():
        if call := _CALL.fullmatch(line):
            calls.append(call)
        elif not _HOUSEKEEPING.fullmatch(line):
            return None
    is_choice_of_node = [call["program"] for call in calls] == [_PNPMS_NODE, "node"]
    return calls[-1] if len(calls) == 1 or is_choice_of_node else None


def _path(written: str, shim: Path) -> str:
    relative, is_beside = _OWN_FOLDER.subn("", written.strip('"'))
    return str(shim.parent.joinpath(*relative.split("\\"))) if is_beside else relative
