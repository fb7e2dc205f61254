"""Whether a folder can be a Project, and what its files suggest."""

from glob import glob

import pytest

from owl_desktop.core.errors import OwlError
from tests.support.repositories import clone, commit, git, write

SCRIPTS = '{"scripts": {"test": "jest", "lint": "eslint .", "start": "node ."}}'
PIP = ("python3 -m venv .venv", '.venv/bin/pip install -e ".[dev]"')
PYTEST = (".venv/bin/python -m pytest",)


@pytest.fixture
def describe(bench, repo):
    return lambda folder=repo, base=None: bench.workshop.describe_repository(str(folder), base)


@pytest.mark.parametrize(
    ("files", "setup", "checks"),
    [
        (
            {"package.json": SCRIPTS, "package-lock.json": "{}"},
            ("npm ci",),
            ("npm run lint", "npm run test"),
        ),
        (
            {"package.json": SCRIPTS.encode("utf-16"), "yarn.lock": "", ".yarnrc.yml": ""},
            ("yarn install --immutable",),
            ("yarn run lint", "yarn run test"),
        ),
        (
            {"package.json": '{"scripts": {"test": "echo no test specified && exit 1"}}'},
            ("npm install --no-package-lock",),
            (),
        ),
        (
            {"package.json": "[broken", "pnpm-lock.yaml": ""},
            ("pnpm install --frozen-lockfile",),
            (),
        ),
        (
            {"uv.lock": "", "pyproject.toml": "[tool.pytest.ini_options]"},
            ("uv sync --locked",),
            ("uv run python -m pytest",),
        ),
        (
            {"pyproject.toml": "\ufeff[project]\r\noptional-dependencies.'dev' = ['pytest']\r\n"},
            PIP,
            PYTEST,
        ),
        (
            {"requirements.txt": "pytest==8.0\r\n".encode("utf-16"), "pyproject.toml": "[broken"},
            (PIP[0], ".venv/bin/pip install -r requirements.txt"),
            PYTEST,
        ),
        (
            {"go.mod": "", "Cargo.toml": "", "Makefile": "test:"},
            ("cargo fetch", "go mod download"),
            ("cargo test", "go vet ./...", "go test ./..."),
        ),
        ({"Makefile": "test := 1\r\ncheck: all\r\n"}, (), ("make check",)),
        ({"README.md": ""}, (), ()),
    ],
)
def test_lock_and_build_files_suggest_setup_and_checks(describe, repo, files, setup, checks):
    commit(repo, files)

    found = describe()

    assert (found.setup, found.checks) == (setup, checks)


def test_untracked_settings_are_suggested_but_not_those_for_production(describe, repo):
    commit(repo, {".gitignore": ".env*\nnode_modules", "web/app.js": "", ".env.test": "tracked"})
    names = (".env", "web/.env.local", ".env.production", ".env.example", "node_modules/x/.env")
    write(repo, dict.fromkeys(names, "KEY=1"))

    assert describe().copy == (".env", "web/.env.local")


def test_instructions_for_agents_that_no_commit_holds_are_suggested(describe, repo):
    ignored = "CLAUDE*.md\nAGENTS*.md\n.claude/\nnode_modules"
    commit(repo, {"lib/AGENTS.md": "tracked", "app/[id]/page.js": ""})
    commit(repo, {".gitignore": ignored})
    wanted = ("AGENTS.override.md", "CLAUDE.local.md", "CLAUDE.md", "app/[id]/AGENTS.md")
    others = (".claude/settings.local.json", "node_modules/x/CLAUDE.md", "CLAUDE-old.md")
    write(repo, dict.fromkeys((*wanted, *others, ".claude/CLAUDE.md", ".claude/rules/a.md"), "x"))

    found = {name for each in describe().copy for name in glob(each, root_dir=repo)}  # noqa: PTH207

    assert found == {*wanted, ".claude/CLAUDE.md", ".claude/rules"}


def test_a_folder_within_a_repository_stands_for_its_top_and_its_main_branch(describe, repo):
    git(repo, "switch", "-c", "experiment")
    commit(repo, {"src/main.go": "", "go.mod": ""})

    for folder in ("src", ".git/refs"):
        found = describe(repo / folder)
        assert (found.path, found.base, found.checks) == (str(repo), "main", ())


@pytest.mark.parametrize(
    ("files", "setup"),
    [
        ({"pnpm-workspace.yaml": "", "pnpm-lock.yaml": ""}, "pnpm install --frozen-lockfile"),
        ({"package.json": '{"workspaces": ["apps/*"]}', "package-lock.json": ""}, "npm ci"),
        ({"package.json": "{}", "package-lock.json": ""}, "npm install --no-package-lock"),
        ({"pnpm-workspace.yaml": "", "apps/web/yarn.lock": ""}, "yarn install --frozen-lockfile"),
    ],
)
def test_a_package_is_suggested_with_its_workspaces_tool(describe, repo, files, setup):
    commit(repo, {"apps/web/package.json": SCRIPTS, "apps/web/src/a.js": "", "apps/api/a.go": ""})
    commit(repo, files)
    write(repo, dict.fromkeys((".env", "apps/api/.env", "apps/web/.env", "apps/AGENTS.md"), "x"))

    found = describe(repo / "apps/web/src")

    assert (found.path, found.folder, found.setup) == (str(repo), "apps/web", (setup,))
    assert set(found.copy) == {".env", "apps/web/.env", "apps/AGENTS.md"}


def test_a_member_of_a_uv_workspace_is_suggested_with_uv(describe, repo):
    workspace = {"uv.lock": "", "pyproject.toml": "[tool.uv.workspace]"}
    commit(repo, {**workspace, "libs/a/pyproject.toml": "[project]", "docs/index.md": ""})

    found = [describe(repo / folder) for folder in ("libs/a", "docs")]

    assert [each.folder for each in found] == ["libs/a", ""]
    assert found[0].setup == ("uv sync --locked",)


def test_the_remotes_default_branch_is_the_base(describe, repo, tmp_path):
    git(repo, "switch", "-c", "develop")
    checkout = clone(repo, tmp_path / "clone")
    git(checkout, "switch", "main")

    assert describe(checkout).base == "develop"


def test_a_folder_that_cannot_be_a_project_is_refused_with_the_remedy(describe, repo, tmp_path):
    (tmp_path / "plain").mkdir()
    git(tmp_path, "init", "empty")
    refusals = {
        "There is no folder": (tmp_path / "absent", None),
        "git init": (tmp_path / "plain", None),
        "Make a first commit": (tmp_path / "empty", None),
        "no branch named “--all”": (repo, "--all"),
    }

    for words, arguments in refusals.items():
        with pytest.raises(OwlError, match=words):
            describe(*arguments)
