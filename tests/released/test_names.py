"""A program that was written against a release still finds the names that it uses."""

import json
from importlib import import_module
from pathlib import Path

import pytest

from tests.released.keep_names import shape

_RELEASES = sorted(Path(__file__).parent.glob("*/names.json"))


def _breaks(where, released, present):
    if isinstance(released, dict) and isinstance(present, dict):
        for name, member in released.items():
            if name in present:
                yield from _breaks(f"{where}.{name}", member, present[name])
            else:
                yield f"{where}.{name} is gone"
    elif isinstance(released, list) and isinstance(present, list):
        if not _takes_every_call(released, present):
            yield f"{where} took {released}, and takes {present}"
    elif released not in (None, present):
        yield f"{where} was {released}, and is {present}"


def _takes_every_call(released, present):
    def in_order(parameters):
        return [each.partition("=")[0] for each in parameters if each[0] not in ":*"]

    def defaults(parameters):
        return {
            name: value for name, _, value in (p.lstrip(":").partition("=") for p in parameters)
        }

    before, now = defaults(released), defaults(present)
    return (
        in_order(present)[: len(in_order(released))] == in_order(released)
        and all(name in now and value in ("", now[name]) for name, value in before.items())
        and all(value or name in before or name[0] == "*" for name, value in now.items())
    )


@pytest.mark.parametrize("file", _RELEASES, ids=lambda file: file.parent.name)
def test_every_released_module_imports_and_keeps_its_promised_names(file):
    broken = []
    for name, released in json.loads(file.read_text()).items():
        try:
            module = import_module(name)
        except ImportError as error:
            broken.append(f"{name}: {error}")
            continue
        present = {each: shape(getattr(module, each)) for each in released if hasattr(module, each)}
        broken += _breaks(name, released, present)
    assert not broken, "\n".join(broken)


@pytest.mark.parametrize(
    ("present", "is_compatible"),
    [
        (lambda job, runs=1, *, force=False: None, True),
        (lambda job=None, runs=1, force=False, note="": None, True),
        (lambda job, runs=1, *, force=False, now: None, False),
        (lambda job, note="", runs=1, *, force=False: None, False),
        (lambda job, *, runs=1, force=False: None, False),
        (lambda job, runs=2, *, force=False: None, False),
        (lambda job, runs, *, force=False: None, False),
        (lambda job, runs=1: None, False),
    ],
)
def test_a_changed_signature_is_told_from_a_widened_one(present, is_compatible):
    present.__module__ = "owl_desktop"
    assert _takes_every_call(["job", "runs=1", ":force=False"], shape(present)) is is_compatible
