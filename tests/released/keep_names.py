"""Lists the Python names that a release promises. README.md says how to run it.

It imports nothing else from `tests`, since the release's own Python runs it.
"""

import ast
import inspect
import json
import sys
from enum import Enum
from importlib import import_module
from pathlib import Path

from msgspec import Struct

import owl_desktop

_PROMISED = ("core.", "control.", "simulator.", "agents.driver.", "agents.registry.")
_NOT_IMPORTED = ("__main__.", "store.migrations.", "system.macos.", "system.windows.")
_PREFIXES = {"KEYWORD_ONLY": ":", "VAR_POSITIONAL": "*", "VAR_KEYWORD": "**"}


def shape(thing):
    """What callers rely on: a function's parameters, an enum's values or a class's members."""
    if isinstance(thing, type) and issubclass(thing, Enum):
        return {name: _literal(member.value) for name, member in thing.__members__.items()}
    if isinstance(thing, type):
        return _members(thing)
    if callable(thing) and getattr(thing, "__module__", "").startswith("owl_desktop"):
        return _parameters(thing)
    return None


def _members(kind):
    own = [base for base in kind.__mro__ if base.__module__.startswith("owl_desktop")]
    names = {name for base in own for name in (*vars(base), *inspect.get_annotations(base))}
    members = {name: shape(getattr(kind, name, None)) for name in sorted(names) if name[0] != "_"}
    if issubclass(kind, Struct | tuple) or any("__init__" in vars(base) for base in own):
        members["()"] = _parameters(kind)
    return members


def _parameters(function):
    """Such as `["job", "runs=1", ":force=False"]`, where a colon marks a keyword-only one."""
    return [
        _PREFIXES.get(each.kind.name, "")
        + each.name
        + ("" if each.default is each.empty else f"={_literal(each.default)}")
        for each in inspect.signature(function).parameters.values()
    ]


def _literal(value):
    """Spells a value the same way in every process, and after its type has gained a field."""
    if isinstance(value, Enum):
        return _literal(value.value)
    if isinstance(value, tuple | frozenset):
        items = [_literal(each) for each in value]
        return f"({', '.join(sorted(items) if isinstance(value, frozenset) else items)})"
    if isinstance(value, str | bytes | int | float | None):
        return repr(value)
    return getattr(value, "__name__", type(value).__name__)


def _defined_in(file):
    for node in ast.parse(file.read_bytes()).body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            names = (each for target in targets for each in ast.walk(target))
            yield from (each.id for each in names if isinstance(each, ast.Name))


def _names_by_module():
    root = Path(owl_desktop.__file__).parent
    for file in sorted(root.rglob("*.py")):
        parts = file.relative_to(root).with_suffix("").parts
        dotted = "".join(f"{part}." for part in parts if part != "__init__")
        if dotted.startswith(_NOT_IMPORTED) or parts[-1] == "windows":
            continue
        module = import_module(f"owl_desktop.{dotted}"[:-1])
        names = _defined_in(file) if dotted.startswith(_PROMISED) else ()
        public = {name: shape(getattr(module, name)) for name in names if name[0] != "_"}
        yield module.__name__, public


if __name__ == "__main__":
    encode = json.JSONEncoder(separators=(",", ":")).encode
    lines = (f"{encode(module)}:{encode(names)}" for module, names in _names_by_module())
    Path(sys.argv[1], "names.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
