"""Tasks as YAML or TOML, which are read as the same data in JSON would be."""

import json
import re
import tomllib
from typing import Any

from msgspec.structs import replace

from owl_desktop.core.errors import OwlError
from owl_desktop.core.limits import MAX_YAML_CHARS
from owl_desktop.core.task_formats.json_lists import read_json
from owl_desktop.core.task_formats.tasks import FormerKeys
from owl_desktop.core.task_list import TaskList

_FENCED = re.compile(r"```\w*(\n.*\n)```\s*", re.DOTALL)
_COMMENTS = r"(?:[ \t]*(?:#.*)?\n)*"
# Without a file's name: an item that has a title, and a second field below it.
_BEGINS_AS_YAML = re.compile(
    rf"{_COMMENTS}(?:[a-z_]+:.*\n)* *- (?:id|title|name|task): .+\n +[a-z_]+:"
)
_BEGINS_AS_TOML = re.compile(rf"{_COMMENTS}\[\[\w+\]\]\n\w+ ?=")


def read_data_file(text: str, name: str) -> TaskList | None:
    """None for another format."""
    if name.lower().endswith(".md"):
        return None
    bare = fenced[1] if (fenced := _FENCED.fullmatch(text)) else text
    try:
        if name.lower().endswith((".yaml", ".yml")) or _BEGINS_AS_YAML.match(bare):
            value = _yaml(bare, name)
        elif name.lower().endswith(".toml") or _BEGINS_AS_TOML.match(bare):
            value = tomllib.loads(bare)
        else:
            return None
        found = read_json(json.dumps(value, default=str), name)
    except tomllib.TOMLDecodeError as error:
        raise OwlError(f"{name} is not valid TOML: {error}.") from None
    except RecursionError:
        raise OwlError(f"{name} is nested too deeply to be a list of tasks.") from None
    former = FormerKeys(text)
    tasks = (replace(each, former_keys=former.holding(each.title)) for each in found.tasks)
    return replace(found, tasks=tuple(tasks))


def _yaml(text: str, name: str) -> Any:
    """Every value stays text, so that “1.10” and “no” reach the Agent as they were written."""
    import yaml

    if len(text) > MAX_YAML_CHARS:
        raise OwlError(f"{name} is over YAML's limit of {MAX_YAML_CHARS:,} characters. Split it.")
    try:
        for token in yaml.scan(text, yaml.BaseLoader):
            if isinstance(token, yaml.AliasToken):  # a few of them can stand for gigabytes
                place = f"{name}, line {token.start_mark.line + 1}"
                raise OwlError(f"{place}: Owl does not follow “*{token.value}”. Write it out.")
        documents = [each for each in yaml.load_all(text, yaml.BaseLoader) if each]
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise OwlError(f"{name}{line}: this is not valid YAML ({error.problem}).") from None
    except yaml.YAMLError:
        raise OwlError(f"{name} holds a character that YAML does not allow.") from None
    return documents[0] if len(documents) == 1 else documents
