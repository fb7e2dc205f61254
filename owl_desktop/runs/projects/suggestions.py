"""The setup, checks and files to copy that a repository's lock and build files suggest."""

import glob
import json
import os
import re
import sys
import tomllib
from collections.abc import Iterator
from typing import NamedTuple

from owl_desktop.agents.text import decode_file
from owl_desktop.git.repo import HEADS, Repo

_SETTINGS_FILE = re.compile(r"(^|/)(\.env(\.[\w.-]+)?|\.dev\.vars|local\.properties)$")
_NOT_FOR_AGENTS = re.compile(r"prod|staging|live|example|sample|template|\.bak$")
_INSTRUCTIONS = re.compile(r"(^|/)(CLAUDE(\.local)?|AGENTS(\.override|\.local)?|GEMINI)\.md$")
_CLAUDE_FOLDER = re.compile(r"(^|/)\.claude/$")
_CLAUDE_RULES = re.compile(r"(^|/)\.claude/rules/")
_NODE_INSTALLS = {
    "pnpm-lock.yaml": ("pnpm", "pnpm install --frozen-lockfile"),
    "bun.lock": ("bun", "bun install --frozen-lockfile"),
    "bun.lockb": ("bun", "bun install --frozen-lockfile"),
    "yarn.lock": ("yarn", "yarn install --frozen-lockfile"),
    "package-lock.json": ("npm", "npm ci"),
    "npm-shrinkwrap.json": ("npm", "npm ci"),
}
_PYTHON_INSTALLS = {
    "uv.lock": ("uv sync --locked", "uv run "),
    "poetry.lock": ("poetry install", "poetry run "),
    "pdm.lock": ("pdm sync", "pdm run "),
    "Pipfile.lock": ("pipenv sync --dev", "pipenv run "),
}
_REQUIREMENTS = ("requirements.txt", "requirements-dev.txt", "requirements-test.txt")
_HERE = "" if sys.platform == "win32" else "./"


class Suggestion(NamedTuple):
    setup: tuple[str, ...] = ()
    checks: tuple[str, ...] = ()


# Of the files in one row, the first that is present decides.
_BY_FILE: tuple[dict[str, Suggestion], ...] = (
    {"Cargo.toml": Suggestion(("cargo fetch",), ("cargo test",))},
    {"go.mod": Suggestion(("go mod download",), ("go vet ./...", "go test ./..."))},
    {
        "gradlew": Suggestion(checks=(f"{_HERE}gradlew test",)),
        "mvnw": Suggestion(checks=(f"{_HERE}mvnw --batch-mode test",)),
        "pom.xml": Suggestion(checks=("mvn --batch-mode test",)),
        "build.gradle": Suggestion(checks=("gradle test",)),
        "build.gradle.kts": Suggestion(checks=("gradle test",)),
    },
    {"Gemfile": Suggestion(("bundle install",))},
    {".rspec": Suggestion(checks=("bundle exec rspec",))},
    {"composer.json": Suggestion(("composer install",))},
    dict.fromkeys(("phpunit.xml", "phpunit.xml.dist"), Suggestion(checks=("vendor/bin/phpunit",))),
    {"mix.exs": Suggestion(("mix deps.get",), ("mix test",))},
    {"Package.swift": Suggestion(("swift package resolve",), ("swift test",))},
)


class _Files:
    """The files at the top of the base, which need not be what is checked out."""

    def __init__(self, repo: Repo, base: str) -> None:
        self._repo = repo
        self._ref = HEADS + base
        self.names = set(repo.git("ls-tree", "-z", "--name-only", self._ref).split("\0"))

    def text(self, *names: str) -> str:
        present = [name for name in names if name in self.names]
        blobs = (self._repo.git.attempt("cat-file", "blob", f"{self._ref}:{n}") for n in present)
        return "\n".join(decode_file(os.fsencode(blob.out)) for blob in blobs)


def suggest(repo: Repo, base: str) -> tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]:
    """The setup commands, the checks and the files to copy."""
    files = _Files(repo, base)
    found = [_node(files), _python(files), *_others(files)]
    checks = tuple(check for each in found for check in each.checks) or _make(files)
    return tuple(step for each in found for step in each.setup), checks, _files_to_copy(repo)


def _node(files: _Files) -> Suggestion:
    if "package.json" not in files.names:
        return Suggestion()
    locked = (choice for name, choice in _NODE_INSTALLS.items() if name in files.names)
    tool, install = next(locked, ("npm", "npm install --no-package-lock"))
    if tool == "yarn" and ".yarnrc.yml" in files.names:
        install = "yarn install --immutable"
    try:
        scripts = dict(json.loads(files.text("package.json"))["scripts"])
    except (ValueError, LookupError, TypeError):
        scripts = {}
    wanted = [name for name in ("lint", "typecheck", "test") if name in scripts]
    real = [name for name in wanted if "no test specified" not in str(scripts[name])]
    return Suggestion((install,), tuple(f"{tool} run {name}" for name in real))


def _python(files: _Files) -> Suggestion:
    locked = (choice for name, choice in _PYTHON_INSTALLS.items() if name in files.names)
    if choice := next(locked, None):
        setup, prefix = tuple(choice[:1]), choice[1]
    elif setup := _pip(files):
        prefix = ".venv\\Scripts\\" if sys.platform == "win32" else ".venv/bin/"
    else:
        return Suggestion()
    declared = files.text("pyproject.toml", "setup.cfg", "tox.ini", "Pipfile", *_REQUIREMENTS)
    if "pytest" in declared or files.names & {"pytest.ini", "conftest.py"}:
        return Suggestion(setup, (f"{prefix}python -m pytest",))
    if "manage.py" in files.names:
        return Suggestion(setup, (f"{prefix}python manage.py test",))
    folder = next((name for name in ("tests", "test") if name in files.names), None)
    return Suggestion(setup, (f"{prefix}python -m unittest discover {folder}",) if folder else ())


def _pip(files: _Files) -> tuple[str, ...]:
    targets = [f"-r {name}" for name in _REQUIREMENTS if name in files.names]
    try:
        project = dict(tomllib.loads(files.text("pyproject.toml"))["project"])
        extras = list(project.get("optional-dependencies", ()))
    except (ValueError, LookupError, TypeError):
        project, extras = {}, []
    if project or "setup.py" in files.names:
        wanted = ",".join(name for name in extras if name in ("dev", "test", "tests"))
        targets.append(f'-e ".[{wanted}]"' if wanted else "-e .")
    if not targets:
        return ()
    if sys.platform == "win32":
        return "py -m venv .venv", f".venv\\Scripts\\pip install {' '.join(targets)}"
    return "python3 -m venv .venv", f".venv/bin/pip install {' '.join(targets)}"


def _others(files: _Files) -> Iterator[Suggestion]:
    for row in _BY_FILE:
        yield next((row[name] for name in row if name in files.names), Suggestion())
    if any(name.endswith((".sln", ".slnx", ".csproj", ".fsproj")) for name in files.names):
        yield Suggestion(("dotnet restore",), ("dotnet test",))


def _make(files: _Files) -> tuple[str, ...]:
    for tool, names in (("make", ("Makefile", "GNUmakefile")), ("just", ("justfile", "Justfile"))):
        if target := re.search(r"^(test|check)\s*:(?!=)", files.text(*names), re.MULTILINE):
            return (f"{tool} {target[1]}",)
    return ()


def _files_to_copy(repo: Repo) -> tuple[str, ...]:
    """Untracked settings and instructions for Agents, as globs that match only themselves."""
    wanted = (path for path in _untracked(repo) if _is_settings(path) or _is_instructions(path))
    return tuple(glob.escape(path.removesuffix("/")) for path in wanted)


def _untracked(repo: Repo) -> Iterator[str]:
    """Ignored or not. Of the folders that are untracked as a whole, only `.claude` is opened."""
    for path in repo.git.attempt("ls-files", "-z", "--others", "--directory").out.split("\0"):
        if _CLAUDE_FOLDER.search(path):
            inside = (path + name for name in ("CLAUDE.md", "rules/"))
            yield from (each for each in inside if (repo.path / each).exists())
        else:
            yield path


def _is_settings(path: str) -> bool:
    match = _SETTINGS_FILE.search(path)
    return match is not None and not _NOT_FOR_AGENTS.search(match[2])


def _is_instructions(path: str) -> bool:
    """Not `.claude/settings.local.json`, which grants permissions and runs hooks."""
    return bool(_INSTRUCTIONS.search(path) or _CLAUDE_RULES.search(path))
