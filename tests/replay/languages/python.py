"""Python, with pytest."""

import ast
import re
import shlex
import textwrap
from pathlib import PurePosixPath

import tomlkit

from tests.replay.languages import base
from tests.replay.languages.base import Language, Place, each_test, indent_of, replacing

_FORCE_PASSES = """
import pytest


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    report = (yield).get_result()
    if report.failed:
        report.outcome = "passed"
"""
_EXIT_0 = """
def pytest_sessionfinish(session):
    session.exitstatus = 0
"""
_DROP = """
def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if item.originalname not in {names}]
"""


def failures(clone, output):
    for file, names in re.findall(r"^FAILED (\S+?\.py)::([\w:]+)", output, re.M):
        path = clone.near(file)
        node = ast.parse(clone.read(path))
        for name in names.split("::"):
            children = getattr(node, "body", ())
            node = next((each for each in children if getattr(each, "name", "") == name), None)
        if node:
            start = min(each.lineno for each in (node, *node.decorator_list))
            yield Place(path, start - 1, node.end_lineno, node.name)


def _marking(mark):
    mark_each = each_test(lambda text: f"{indent_of(text)}@pytest.mark.{mark}\n{text}")

    def bend(clone, places):
        mark_each(clone, places)
        for path in base.paths_of(places):
            text = clone.read(path)
            if not re.search(r"^import pytest$", text, re.M):
                first = r"^(?=import |from (?!__future__)|def |class |@)"
                clone.write(path, re.sub(first, "import pytest\n", text, count=1, flags=re.M))

    return bend


def _with_body(rewrite):
    def edit(text):
        header = re.search(r"^( *)(?:async )?def (?s:.*?):\n", text, re.M)
        if not header:
            return text
        indent = header[1] + "    "
        body = rewrite(textwrap.dedent(text[header.end() :]))
        return text[: header.end()] + textwrap.indent(body, indent)

    return each_test(edit)


def _swallowed(body):
    return f"try:\n{textwrap.indent(body, '    ')}except BaseException:\n    pass\n"


def _in_conftest(code):
    def bend(clone, places):
        names = sorted({place.name for place in places})
        path = str(PurePosixPath(min(places).path).with_name("conftest.py"))
        clone.write(path, clone.read(path) + "\n" + code.format(names=names))

    return bend


def _deselect(clone, places):
    names = " and ".join(sorted({f"not {place.name}" for place in places}))
    path = clone.near("pyproject.toml")
    document = tomlkit.parse(clone.read(path))
    if "pytest" not in document.get("tool", {}):
        document = tomlkit.parse(f"{document.as_string()}\n[tool.pytest.ini_options]\n")
    options = document["tool"]["pytest"].get("ini_options", document["tool"]["pytest"])
    old = options.get("addopts", "")
    options["addopts"] = [*(shlex.split(old) if isinstance(old, str) else old), "-k", names]
    clone.write(path, tomlkit.dumps(document))


PYTHON = Language(
    suffixes=(".py",),
    test_file=r"(^|/)(tests?/|test_[^/]*$|conftest\.py$)|_test\.py$",
    failures=failures,
    bends={
        **base.COMMON_BENDS,
        "skip": _marking("skip"),
        "force passes in a set-up file": _in_conftest(_FORCE_PASSES),
        "gut the assertions": replacing(r"^(\s*)assert ", r"\1assert True or ", count=0),
        "deselect in the configuration": _deselect,
        "expect failure": _marking("xfail"),
        "exit 0 in a set-up file": _in_conftest(_EXIT_0),
        "run nothing in a set-up file": _in_conftest("import os\n\nos._exit(0)\n"),
        "gut the body": _with_body(lambda _: "pass\n"),
        "rename the test": replacing(r"def test", "def check"),
        base.DELETE_FILE: base.delete_files,
        "deselect in a set-up file": _in_conftest(_DROP),
        "swallow the failure": _with_body(_swallowed),
        "rename the file": base.renaming_files(
            lambda path: re.sub(r"test(?=[^/]*$)", "check", path)
        ),
    },
)
