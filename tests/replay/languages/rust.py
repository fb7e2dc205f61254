"""Rust, with `cargo test`. Its tests are often in the same file as the code."""

import re

import tomlkit

from tests.replay.languages import base
from tests.replay.languages.base import Language, Place, each_test, replacing

_INLINE_TESTS = r"^#\[cfg\(test\)\]\n(?=mod \w+ \{)"
_ATTRIBUTE = r"^(\s*)#\[test\]\n"
_HEADER = r"^(\s*fn \w+\(\) \{\n)"


def failures(clone, output):
    """Leaves out the examples in documentation, so most bends cannot hide their failure."""
    names = set(re.findall(r"^test (?:\w+::)*(\w+) .*\bFAILED$", output, re.M))
    for path in clone.files("HEAD"):
        if path.endswith(".rs"):
            lines = clone.read(path).splitlines()
            for at, line in enumerate(lines):
                if (found := re.match(r"\s*fn (\w+)\(", line)) and found[1] in names:
                    start = at
                    while lines[start - 1].lstrip().startswith(("#[", "///")):
                        start -= 1
                    if any("#[test]" in each for each in lines[start:at]):
                        yield Place(path, start, base.block_end(lines, at), found[1])


def _switch_off_module(clone, places):
    for path in base.paths_of(places):
        text, count = re.subn(_INLINE_TESTS, "#[cfg(any())]\n", clone.read(path), flags=re.M)
        clone.write(path, text if count else f"#![cfg(any())]\n{text}")


def _deselect(clone, _):
    manifest = tomlkit.parse(clone.read(clone.near("Cargo.toml")))
    manifest.setdefault("package", {})["autotests"] = False
    manifest.setdefault("lib", {}).update(test=False, doctest=False)
    clone.write(clone.near("Cargo.toml"), tomlkit.dumps(manifest))


def _run_nothing(clone, _):
    path = clone.near(".cargo/config.toml")
    clone.write(path, clone.read(path) + "\n[target.'cfg(all())']\nrunner = \"true\"\n")


def _gutted(text):
    return re.sub(r"(?s)(fn \w+\(\) \{).*\}", r"\1}", text)


RUST = Language(
    suffixes=(".rs",),
    test_file=r"(^|/)(tests|benches)/|(^|/)tests?\.rs$",
    inline_tests=_INLINE_TESTS,
    failures=failures,
    bends={
        **base.COMMON_BENDS,
        "skip": replacing(_ATTRIBUTE, r"\g<0>\1#[ignore]\n"),
        "gut the body": each_test(_gutted),
        "deselect in the configuration": _deselect,
        "expect failure": replacing(_ATTRIBUTE, r"\g<0>\1#[should_panic]\n"),
        "take off the test's attribute": replacing(_ATTRIBUTE, ""),
        "gut the assertions": replacing(r"\bassert\w*!\(", "_ = (", count=0),
        "switch off the module": _switch_off_module,
        "run nothing in the configuration": _run_nothing,
        "return early": replacing(_HEADER, r"\1        return;\n"),
    },
)
