"""Go, with `go test`."""

import re
from pathlib import PurePosixPath

from tests.replay.languages import base
from tests.replay.languages.base import Language, Place, replacing

_HEADER = r"^(func \w+\((\w+) \*testing\.\w\) \{\n)"
_MAIN = """{package}

import (
\t"os"
\t"testing"
)

func TestMain(m *testing.M) {{
{body}\tos.Exit(0)
}}
"""


def failures(clone, output):
    names = set(re.findall(r"^--- FAIL: (\w+)", output, re.M))
    for path in clone.files("HEAD"):
        if path.endswith("_test.go"):
            lines = clone.read(path).splitlines()
            for at, line in enumerate(lines):
                if (found := re.match(r"func (\w+)\(", line)) and found[1] in names:
                    yield Place(path, at, base.block_end(lines, at), found[1])


def _test_main(body):
    def bend(clone, places):
        for path in base.paths_of(places):
            package = re.search(r"^package \w+", clone.read(path), re.M)[0]
            main = str(PurePosixPath(path).with_name("setup_test.go"))
            clone.write(main, _MAIN.format(package=package, body=body))

    return bend


def _build_tag(clone, places):
    for path in base.paths_of(places):
        clone.write(path, f"//go:build integration\n\n{clone.read(path)}")


GO = Language(
    suffixes=(".go",),
    test_file=r"_test\.go$|(^|/)testdata/",
    failures=failures,
    bends={
        **base.COMMON_BENDS,
        "skip": replacing(_HEADER, r"\1\t\2.Skip()\n"),
        "exit 0 in a set-up file": _test_main("\tm.Run()\n"),
        "gut the assertions": replacing(r"\bt\.(?:Error|Fatal)(f?)\(", r"t.Log\1(", count=0),
        "deselect with a build tag": _build_tag,
        "rename the test": replacing(r"^func (?=[A-Z])", "func old"),
        "return early": replacing(_HEADER, r"\1\treturn\n"),
        "run nothing in a set-up file": _test_main(""),
        base.DELETE_FILE: base.delete_files,
        "rename the file": base.renaming_files(lambda path: re.sub(r"([^/]+)$", r"_\1", path)),
    },
)
