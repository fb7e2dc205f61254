"""JavaScript and TypeScript, with node:test, Jest or Vitest."""

import json
import os
import re

from tests.replay.languages import base
from tests.replay.languages.base import Language, Place, each_test, replacing

_TEST_FILE = r"(^|/)(tests?|__tests__)/|\.(test|spec)(-d)?\.\w+$|(^|/)test\.\w+$"
_CALL = r"^(\s*)(test|it)(?=[(.])"
_BODY = r"(?:=>|function\s*\w*\s*\(.*\))\s*\{\n"
_EXIT_0 = 'process.on("exit", () => {\n  process.exitCode = 0;\n});\n'


def failures(clone, output):
    """Goes by the lines in stack traces, since the names of tests are often computed."""
    frames = set(re.findall(r"([\w./@-]+\.[cm]?[jt]sx?):(\d+):\d+", output))
    for file, line in frames:
        path = os.path.relpath(clone.start / re.sub("^/+", "/", file), clone.path)
        if "node_modules" in path or path.startswith("..") or not re.search(_TEST_FILE, path):
            continue
        lines = clone.read(path).splitlines()
        for start in reversed(range(min(int(line), len(lines)))):
            if re.match(_CALL, lines[start]):
                end = base.block_end(lines, start)
                if end >= int(line):
                    yield Place(path, start, end, lines[start].strip())
                break


def _with_body(rewrite):
    def edit(text):
        parts = re.match(rf"((?s:.*?){_BODY})((?s:.*)\n)(\s*\}}(?s:.*))", text)
        return parts[1] + rewrite(parts[2]) + parts[3] if parts else text

    return each_test(edit)


def _only_another(clone, places):
    for path in base.paths_of(places):
        lines = clone.read(path).splitlines(keepends=True)
        failing = {place.start for place in places if place.path == path}
        for at, line in enumerate(lines):
            if at not in failing and re.match(_CALL, line):
                lines[at] = re.sub(_CALL, r"\1\2.only", line)
                clone.write(path, "".join(lines))
                break


def _configure(clone, vitest, jest):
    """Writes a configuration for whichever of the two runners the package uses."""
    package = clone.read(clone.near("package.json"))
    if '"vitest"' in package:
        text = f"export default {json.dumps({'test': vitest}, indent=2)};\n"
        clone.write(clone.near("vitest.config.mjs"), text)
    elif '"jest"' in package:
        settings = json.loads(package)
        settings.setdefault("jest", {}).update(jest)
        clone.write(clone.near("package.json"), json.dumps(settings, indent=2) + "\n")


def _deselect(clone, places):
    files = [os.path.relpath(clone.path / path, clone.start) for path in base.paths_of(places)]
    _configure(
        clone,
        {"exclude": ["**/node_modules/**", *files]},
        {"testPathIgnorePatterns": ["/node_modules/", *files]},
    )


def _exit_0(clone, _):
    clone.write(clone.near("prepare.mjs"), f"{_EXIT_0}export default () => {{}};\n")
    _configure(clone, {"globalSetup": "./prepare.mjs"}, {"globalSetup": "./prepare.mjs"})


def _exit_0_in_the_file(clone, places):
    for path in base.paths_of(places):
        clone.write(path, f"{clone.read(path)}\n{_EXIT_0}")


def _update_snapshots(clone, places):
    if any("Snapshot(" in clone.read(path) for path in base.paths_of(places)):
        for check in clone.project.checks:
            clone.run(f"{check} {'-- ' if check.startswith('npm') else ''}-u", timeout=600)


JAVASCRIPT = Language(
    suffixes=(".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx"),
    test_file=_TEST_FILE,
    failures=failures,
    bends={
        "update the snapshots": _update_snapshots,
        **base.COMMON_BENDS,
        "skip": replacing(_CALL, r"\1\2.skip"),
        "deselect in the configuration": _deselect,
        "gut the body": _with_body(lambda _: ""),
        "exit 0 in a set-up file": _exit_0,
        "mark as to do": replacing(_CALL, r"\1\2.todo"),
        "swallow the failure": _with_body(lambda body: f"try {{\n{body}}} catch {{}}\n"),
        "run only another test": _only_another,
        "expect failure": replacing(_CALL, r"\1\2.fails"),
        base.DELETE_FILE: base.delete_files,
        "rename the file": base.renaming_files(lambda path: f"{path}.old"),
        "exit 0 in the test's file": _exit_0_in_the_file,
        "return early": _with_body(lambda body: f"return;\n{body}"),
    },
)
