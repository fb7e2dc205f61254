"""The setup, checks and files to copy that a repository's lock and build files suggest."""

import glob
import json
import os
import posixpath
import re
import sys
import tomllib
from collections.abc import Iterator
from typing import NamedTuple

from owl_desktop.agents.text import decode_file
from owl_desktop.core.projects import folders_down_to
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
    """The files in one folder of the base, which need not be what is checked out."""

    def __init__(self, repo: Repo, base: str, folder: str) -> None:
        self._repo, self._base, self._folder = repo, base, folder
        self._tree = f"{HEADS}{base}:{folder}/" if folder else f"{HEADS}{base}:"
        self.names = set(
            repo.git.attempt("ls-tree", "-z", "--name-only", self._tree).out.split("\0")
        )

    def text(self, *names: str) -> str:
        present = [name for name in names if name in self.names]
        blobs = (self._repo.git.attempt("cat-file", "blob", self._tree + n) for n in present)
        return "\n".join(decode_file(os.fsencode(blob.out)) for blob in blobs)

    def above(self) -> Iterator["_Files"]:
        """The folders that hold this one, nearest first."""
        for folder in reversed(folders_down_to(self._folder)[:-1]):
            yield _Files(self._repo, self._base, folder)


def nearest_package(repo: Repo, base: str, folder: str) -> str:
    """The nearest folder, from this one up, whose files suggest a command. Else the top."""
    candidates = reversed(folders_down_to(folder)[1:])
    return next((each for each in candidates if any(_commands(_Files(repo, base, each)))), "")


def suggest(
    repo: Repo, base: str, folder: str = ""
) -> tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]:
    """The setup commands and checks to run in a folder, and the files to copy."""
    setup, checks = _commands(_Files(repo, base, folder))
    return setup, checks, _files_to_copy(repo, folder)


def _commands(files: _Files) -> Suggestion:
    found = [_node(files), _python(files), *_others(files)]
    checks = tuple(check for each in found for check in each.checks) or _make(files)
    return Suggestion(tuple(step for each in found for step in each.setup), checks)


def _node_workspace(files: _Files) -> _Files:
    """The folder with the package's lock file, which in a workspace lies above it."""
    if not files.names & _NODE_INSTALLS.keys():
        for each in files.above():
            if "pnpm-workspace.yaml" in each.names or '"workspaces"' in each.text("package.json"):
                return each
    return files


def _is_in_uv_workspace(files: _Files) -> bool:
    return "pyproject.toml" in files.names and any(
        "uv.lock" in each.names and "tool.uv.workspace" in each.text("pyproject.toml")
        for each in files.above()
    )


def _node(files: _Files) -> Suggestion:
    if "package.json" not in files.names:
        return Suggestion()
    at_root = _node_workspace(files).names
    locked = (choice for name, choice in _NODE_INSTALLS.items() if name in at_root)
    tool, install = next(locked, ("npm", "npm install --no-package-lock"))
    if tool == "yarn" and ".yarnrc.yml" in at_root:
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
    shared = _PYTHON_INSTALLS["uv.lock"] if _is_in_uv_workspace(files) else None
    if choice := next(locked, shared):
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


def _files_to_copy(repo: Repo, folder: str) -> tuple[str, ...]:
    """Untracked settings and instructions for Agents, as globs that match only themselves."""
    wanted = (path for path in _untracked(repo) if _is_settings(path) or _is_instructions(path))
    return tuple(glob.escape(path.removesuffix("/")) for path in wanted if _serves(path, folder))


def _serves(path: str, folder: str) -> bool:
    """Whether a file lies in the folder or on the way to it, and not in another package."""
    owner = posixpath.dirname(path.partition(".claude/")[0])
    return folder in folders_down_to(owner) or owner in folders_down_to(folder)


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
