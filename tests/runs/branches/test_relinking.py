"""A copied folder runs the worktree's code, or is reported."""

import os
import shutil
import subprocess
import sys
import sysconfig

import pytest

from owl_desktop.core.projects import Project
from owl_desktop.git.repo import Repo
from owl_desktop.git.runner import Git
from owl_desktop.git.worktree import Worktree
from owl_desktop.runs.branches import copying, relinking
from tests.support.repositories import commit, make_repository, write

BACKENDS = {"setuptools": "setuptools.build_meta", "hatchling": "hatchling.build"}


@pytest.fixture
def repo(tmp_path):
    return make_repository(tmp_path / "my ápi")


@pytest.fixture
def sh(tmp_path):
    def run(folder, script, **variables):
        own = {"HOME": str(tmp_path / "home"), "npm_config_prefix": str(tmp_path / "global")}
        env = {**os.environ, **own, "UV_OFFLINE": "1", "UV_PYTHON": sys.executable, **variables}
        done = subprocess.run(["sh", "-ec", script], cwd=folder, env=env, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode().split()

    return run


def copy(repo, top, *globs):
    """Copies into a new worktree, and returns the strays. The user's files must not change."""
    project = Project(id=1, name="api", path=str(repo), account_id=1, base="main", copy=globs)
    worktree = Worktree(Repo(Git(repo, os.environ, lambda: False)), top)
    worktree.create("main", detached=True)
    before = stamps(repo, top)
    paths = copying.to_copy(project, worktree)
    copying.copy_in(project, worktree, paths)
    assert stamps(repo, top) == before
    return relinking.strays(repo, top, paths)


def stamps(repo, top):
    theirs = (path for path in repo.rglob("*") if not {".git", "owl"} & set(path.parts))
    return {path: path.lstat().st_mtime_ns for path in theirs}


def install_calc(repo, sh, backend, package, install):
    manifest = f"""
        build-system = {{requires = [], build-backend = "{BACKENDS[backend]}"}}
        project = {{name = "calc", version = "1", scripts = {{calc = "calc:main"}}}}
    """
    code = "def main(): print('users')\n"
    commit(repo, {"pyproject.toml": manifest, f"{package}/__init__.py": code})
    sh(repo, f"{sys.executable} -m venv --without-pip .venv")
    tools = {"PYTHONPATH": sysconfig.get_path("purelib"), "UV_PYTHON": ".venv/bin/python"}
    sh(repo, f"{install} --no-build-isolation --no-deps", **tools)


@pytest.mark.parametrize(
    ("backend", "package", "installer"),
    [
        ("setuptools", "calc", ".venv/bin/python -m pip"),
        ("hatchling", "src/calc", ".venv/bin/python -m pip"),
        ("setuptools", "src/calc", "uv pip"),
    ],
)
def test_an_editable_install_runs_the_worktree(repo, sh, tmp_path, backend, package, installer):
    install_calc(repo, sh, backend, package, f"{installer} install -e .")
    assert sh(repo, ".venv/bin/calc") == ["users"]
    top = tmp_path / "tree"

    assert copy(repo, top, ".venv") == []

    write(top, {f"{package}/__init__.py": "def main(): print('jobs')\n"})
    ways = ".venv/bin/calc; . .venv/bin/activate; cd /; calc; python -c 'import calc; calc.main()'"
    assert sh(top, ways) == ["jobs"] * 3


def test_a_package_installed_by_copying_is_reported(repo, sh, tmp_path):
    install_calc(repo, sh, "hatchling", "src/calc", "uv pip install .")

    assert copy(repo, tmp_path / "tree", ".venv") == [".venv"]


def test_a_virtualenv_that_is_kept_elsewhere(repo, sh, tmp_path):
    sh(tmp_path, f"{sys.executable} -m venv --without-pip envs/api; ln -s '{repo}' alias")
    packages = next(tmp_path.glob("envs/api/lib/*/site-packages"))
    write(packages, {"calc.pth": f"{tmp_path}/alias/src\n"})
    (repo / ".venv").symlink_to(tmp_path / "envs/api")
    commit(repo, {".gitignore": ".venv\n", "src/calc.py": "print(__file__)"})
    top = tmp_path / "tree"

    assert copy(repo, top, ".venv") == []

    assert sh(top, ". .venv/bin/activate; python -m calc") == [str(top / "src/calc.py")]
    assert (packages / "calc.pth").read_text() == f"{tmp_path}/alias/src\n"


@pytest.mark.parametrize("glob", ["node_modules", "node_modules/*", "node_modules/**"])
def test_linked_packages_run_the_worktree(repo, sh, tmp_path, glob):
    files = {".gitignore": "node_modules\n", "package.json": '{"workspaces": ["space"]}'}
    for name in ("space", "linked", "absolute"):
        files[f"{name}/package.json"] = f'{{"name": "{name}", "version": "1.0.0"}}'
        files[f"{name}/index.js"] = "console.log('committed')"
    commit(repo, files)
    write(tmp_path / "other", {"index.js": "console.log('other')"})
    sh(repo, "npm install --offline --no-audit; cd linked; npm link --offline --no-audit")
    (repo / "node_modules/linked").symlink_to("../../global/lib/node_modules/linked")
    (repo / "node_modules/absolute").symlink_to(repo / "absolute")
    (repo / "node_modules/other").symlink_to("../../other")
    write(repo, {name: "console.log('users')" for name in files if name.endswith(".js")})
    top = tmp_path / "deeper/tree"

    assert copy(repo, top, glob) == []

    script = "for (const name of ['space', 'linked', 'absolute', 'other']) require(name)"
    assert sh(top, f'node -e "{script}"') == ["committed"] * 3 + ["other"]


def test_only_the_checkouts_own_path_is_replaced(repo):
    top = repo / "owl/tree"
    (repo / "owl").mkdir()
    others = f"{repo}-old:{repo} 2/x:/mnt{repo}/x:{top}/x"
    write(repo, {"node_modules/.bin/tool": f'NODE_PATH="{repo}/node_modules:{others}"'})
    (repo / "node_modules/.bin/tool").chmod(0o555)

    assert copy(repo, top, "node_modules") == []

    shim = top / "node_modules/.bin/tool"
    assert shim.read_text() == f'NODE_PATH="{top}/node_modules:{others}"'
    assert shim.stat().st_mode & 0o777 == 0o555


def test_harmless_mentions_are_neither_changed_nor_reported(repo, tmp_path):
    names = [".env", "env/x.dist-info/RECORD", "env/__pycache__/x.pyc", "env/build.log"]
    files = dict.fromkeys(names, f"{repo}/src\n") | {"env/bin/compiled": f"\0{repo}/src/main.c"}
    write(repo, files)
    (repo / "env/loop").symlink_to("loop")

    assert copy(repo, tmp_path / "tree", ".env", "env") == []

    assert {name: (tmp_path / "tree" / name).read_text() for name in files} == files


def test_what_was_not_repaired_is_reported(repo, tmp_path):
    write(repo, {"build/CMakeCache.txt": f"CMAKE_HOME_DIRECTORY:INTERNAL={repo}\n"})
    top = tmp_path / "tree"
    assert copy(repo, top, "build") == ["build"]

    write(repo, {"old/x.pth": f"{repo}/src\n"})
    shutil.copytree(repo / "old", top / "old")
    (top / "link").symlink_to(repo / "a.txt")
    assert relinking.strays(repo, top, ["old", "link", "absent"]) == ["old", "link"]
