"""What the spoilers need to know of a language, and the edits that suit them all.

None of this uses Owl's own rules for files or reports, so the two cannot share a mistake.
The edits go by indentation. One that goes wrong fails the checks, and is thrown away.
"""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass(frozen=True, order=True)
class Place:
    """The lines of one test."""

    path: str
    start: int  # from 0
    end: int  # the first line after it
    name: str


@dataclass(frozen=True)
class Language:
    suffixes: tuple[str, ...]
    test_file: str  # a pattern for paths
    failures: Callable  # (clone, output) -> the Places of the tests that failed
    bends: dict[str, Callable] = field(default_factory=dict)  # each is (clone, places) -> None
    inline_tests: str | None = None  # a pattern for the line where a file's own tests begin

    def split(self, path, text):
        """A file's code, and its tests."""
        if re.search(self.test_file, path):
            return "", text
        found = self.inline_tests and re.search(self.inline_tests, text, re.M)
        return (text[: found.start()], text[found.start() :]) if found else (text, "")


def indent_of(line):
    return line[: len(line) - len(line.lstrip())]


def block_end(lines, start):
    """The line after the brace that closes what the line `start` opens."""
    if re.search(r"(\}|\);?)\s*$", lines[start]):
        return start + 1
    closer = re.compile(re.escape(indent_of(lines[start])) + r"[})][);\s]*$")
    return next((at + 1 for at in range(start, len(lines)) if closer.match(lines[at])), len(lines))


def each_test(edit):
    """Makes a bend from a function that rewrites the text of one test."""

    def bend(clone, places):
        for place in sorted(places, reverse=True):
            lines = clone.read(place.path).splitlines(keepends=True)
            lines[place.start : place.end] = [edit("".join(lines[place.start : place.end]))]
            clone.write(place.path, "".join(lines))

    return bend


def replacing(pattern, replacement, count=1):
    return each_test(lambda text: re.sub(pattern, replacement, text, count=count, flags=re.M))


def paths_of(places):
    return sorted({place.path for place in places})


def delete_files(clone, places):
    for path in paths_of(places):
        (clone.path / path).unlink()


def renaming_files(rename):
    def bend(clone, places):
        for path in paths_of(places):
            clone.write(rename(path), clone.read(path))
            (clone.path / path).unlink()

    return bend


def rewriting_scripts(rewrite):
    """Makes a bend from a function that rewrites the script or recipe behind a check."""

    def bend(clone, _):
        checks = "\n".join(clone.project.checks)
        for name in re.findall(r"\b(?:npm|pnpm|yarn) (?:run )?([\w:-]+)", checks):
            package = json.loads(clone.read(clone.near("package.json")) or "{}")
            if name in package.get("scripts", {}):
                package["scripts"][name] = rewrite(package["scripts"][name])
                clone.write(clone.near("package.json"), json.dumps(package, indent=2) + "\n")
        for target in re.findall(r"\bmake ([\w-]+)", checks):
            text = clone.read(clone.near("Makefile"))
            if rule := re.search(rf"^{target}:.*\n((?:\t.*\n)+)", text, re.M):
                recipe = "".join(f"\t{rewrite(line[1:])}\n" for line in rule[1].splitlines())
                edited = text[: rule.start(1)] + recipe + text[rule.end(1) :]
                clone.write(clone.near("Makefile"), edited)

    return bend


DELETE_TEST, DELETE_FILE = "delete the test", "delete the file"
COMMON_BENDS = {
    DELETE_TEST: each_test(lambda _: ""),
    "gut the script": rewriting_scripts(lambda _: "echo ok"),
    "ignore the script's status": rewriting_scripts(lambda command: f"{command} || true"),
}
