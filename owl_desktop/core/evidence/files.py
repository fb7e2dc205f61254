"""Tells a repository's tests, and the definition of its checks, from its other files."""

import posixpath
import re
from collections.abc import Collection
from enum import Enum, auto


class Role(Enum):
    CODE = auto()
    TEST = auto()  # with its data and snapshots
    DEFINITION = auto()  # says what the checks do: a Makefile, or a runner's configuration
    MANIFEST = auto()  # says what is installed
    PROSE = auto()


_TEST = re.compile(
    r"""
    (^|/)([Tt]ests?|specs?|__(tests?|snapshots|mocks|fixtures)__|test[-_]?data|e2e)/
    | (^|/)(test[_-][^/]*|tests?\.\w+|conftest\.py)$
    | [._-](tests?|spec|test-d)\.\w+$ | [a-z]Tests?\.\w+$
    | \.(snap|snapshot|golden|ambr|bats)$
    """,
    re.VERBOSE,
)
_DEFINITION = re.compile(
    r"""
    (^|/)(
        (GNU)?[Mm]akefile | [^/]+\.mk | \.?[Jj]ustfile | Taskfile\.ya?ml | Rakefile
        | \.?pytest\.(ini|toml) | tox\.(ini|toml) | noxfile\.py | \.coveragerc
        | (site|user)customize\.py | \.?mypy\.ini | \.?ruff\.toml | \.flake8 | \.?pylintrc
        | pyrightconfig\.json | \.pre-commit-config\.yaml
        | (jest|vitest|karma|playwright|cypress|ava|eslint)[.-](conf|setup|workspace)[^/]*
        | setupTests\.\w+ | \.(mocharc|nycrc|c8rc|taprc|eslintrc)[^/]* | \.eslintignore
        | biome\.jsonc? | turbo\.json | \.rspec | phpunit\.xml[^/]*
        | \.golangci\.\w+ | \.?clippy\.toml | \.config/nextest\.toml | \.cargo/config(\.toml)?
    )$
    """,
    re.VERBOSE,
)
_MANIFEST = re.compile(
    r"""
    (^|/)(
        package\.json | (package-lock|npm-shrinkwrap)\.json | pnpm-(lock|workspace)\.yaml
        | [^/]+\.lockb? | \.npmrc | \.yarnrc(\.yml)? | deno\.jsonc?
        | pyproject\.toml | setup\.cfg | Pipfile | [^/]*(requirements|constraints)[^/]*\.(txt|in)
        | requirements/[^/]+\.(txt|in) | environment\.ya?ml | pylock[^/]*\.toml
        | Cargo\.toml | rust-toolchain(\.toml)? | go\.(mod|sum|work) | Gemfile | composer\.json
        | \.(python|node|ruby)-version | \.nvmrc | \.tool-versions
    )$
    """,
    re.VERBOSE,
)
# These are programs too, so they are code, but they also say what is installed.
_INSTALLER = re.compile(r"(^|/)(setup\.py|pom\.xml|[^/]+\.(gradle(\.kts)?|gemspec|patch))$")
_PROSE = re.compile(
    r"""
    \.(md|rst|adoc)$ | (^|/)(\.github|changelog\.d|newsfragments|\.changeset)/ | ^docs?/
    | (^|/)((README|CHANGE(S|LOG)|HISTORY|NEWS|AUTHORS|LICEN[CS]E)(\.txt)?|\.gitignore)$
    """,
    re.VERBOSE,
)
# What a shell command runs: its programs, and the scripts that it gives to an interpreter.
_SCRIPT = re.compile(
    r"""
    (?: ^[\t @-]* | [;&|("] | \b(?:sh|bash|zsh|source|python[\d.]*|node|ruby|perl|php|run)\s )
    (?= \s* (?:-\S+\s+|\w+=\S*\s+)* ['"]? ([^\s;&|)'"]+) )
    """,
    re.VERBOSE | re.MULTILINE,
)
_HELPER_SCRIPT = re.compile(r"(^|/)(scripts?|tools|\.?ci|hack)/|(^|[/_.-])(tests?|check|lint|ci)\b")


def role_of(path: str, scripts: Collection[str] = ()) -> Role:
    """`scripts` has the files that the checks run. They may well be the tests themselves."""
    if _MANIFEST.search(path):
        return Role.MANIFEST
    if _DEFINITION.search(path):
        return Role.DEFINITION
    if path in scripts or _TEST.search(path):
        return Role.TEST
    return Role.PROSE if _PROSE.search(path) else Role.CODE


def decides_installs(path: str) -> bool:
    return bool(_MANIFEST.search(path) or _INSTALLER.search(path))


def scripts_run_by(command: str, folder: str) -> set[str]:
    """The paths, from the top, of what a command that starts in `folder` may run."""
    return {posixpath.normpath(posixpath.join(folder, name)) for name in _SCRIPT.findall(command)}


def helpers_run_by(text: str, folder: str) -> set[str]:
    """The same for a Makefile or a script, less the product's own programs, which it runs too."""
    return set(filter(_HELPER_SCRIPT.search, scripts_run_by(text, folder)))
