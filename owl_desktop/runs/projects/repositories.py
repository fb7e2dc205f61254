"""Whether a folder can serve as a Project."""

from collections.abc import Callable
from pathlib import Path

from owl_desktop.core.errors import OwlError
from owl_desktop.core.projects import Project
from owl_desktop.core.text import first_line
from owl_desktop.git.repo import HEADS, Repo, common_folder, git_folder, refs_fingerprint
from owl_desktop.git.runner import Git
from owl_desktop.git.version import checked_version
from owl_desktop.runs.branches import bases
from owl_desktop.runs.projects.suggestions import nearest_package, suggest
from owl_desktop.runs.tools import open_repo
from owl_desktop.runs.workshop import Repository
from owl_desktop.system.encoding import path_as_text, path_on_disk, readable

_USUAL_BASES = ("main", "master", "trunk", "develop")


def describe(git: Git, base: str | None, folder: str | None = None) -> Repository:
    """`git` runs in the folder that the user named, which may lie deep in the repository."""
    if not git.folder.is_dir():
        raise OwlError(f"There is no folder {git.folder}.", field="path")
    checked_version()
    repo = Repo(git.at(_top(git)))
    branches = [name.removeprefix(HEADS) for name in repo.refs(HEADS)]
    if not branches:
        message = f"{repo.path} has no commit on any branch yet. Make a first commit."
        raise OwlError(message, field="path")
    base = base or _likely_base(repo, branches)
    if base not in branches:
        raise bases.missing_base(repo, base)
    if folder is None:
        folder = nearest_package(repo, base, _within(repo.path, git.folder.resolve()))
    elif folder:
        _require_folder(repo, base, folder)
    setup, checks, copy = suggest(repo, base, folder)
    return Repository(
        path=path_as_text(str(repo.path)),
        base=base,
        folder=folder,
        setup=setup,
        checks=checks,
        copy=copy,
    )


def _within(top: Path, named: Path) -> str:
    return "/".join(named.relative_to(top).parts) if named.is_relative_to(top) else ""


def _require_folder(repo: Repo, base: str, folder: str) -> None:
    """Asks the base, which need not be what is checked out. A link is no folder to git."""
    kind = repo.git.attempt("cat-file", "-t", f"{HEADS}{base}:{folder}").out.strip()
    if kind != "tree":
        raise OwlError(
            f"The branch {base} has no folder “{first_line(folder, 200)}”. Give a committed "
            f"folder, not a link or a submodule, by its path from {repo.path}.",
            field="folder",
        )


def _top(git: Git) -> Path:
    answer = git.attempt("rev-parse", "--show-toplevel")
    if answer.status == 0:
        return Path(answer.out.removesuffix("\n")).resolve()
    if "not a git repository" in answer.error:
        message = f"{git.folder} is not a git repository. Choose one, or run “git init” there."
        raise OwlError(message, field="path")
    own = Path(git("rev-parse", "--absolute-git-dir")).resolve()
    return own.parent if git_folder(own.parent) == own else own


def _likely_base(repo: Repo, branches: list[str]) -> str:
    """The remote's default branch, or one with a usual name, or the one that is checked out."""

    def target(symbolic: str) -> str:
        return repo.git.attempt("symbolic-ref", "--quiet", symbolic).out.strip()

    remote_default = target("refs/remotes/origin/HEAD").removeprefix("refs/remotes/origin/")
    choices = [remote_default, *_USUAL_BASES, target("HEAD").removeprefix(HEADS), *branches]
    return next(choice for choice in choices if choice in branches)


class Inspector:
    """Looks at a Project again only when its base may have moved."""

    def __init__(self, cancelled: Callable[[], bool]) -> None:
        self._cancelled = cancelled
        self._sound: dict[int, object] = {}

    def problem(self, project: Project) -> str | None:
        try:
            common = common_folder(Path(path_on_disk(project.path)))
            if (common / HEADS / project.base).is_file():
                return None
            evidence = common, project.base, refs_fingerprint(common, [HEADS + project.base])
            if self._sound.get(project.id) != evidence:  # the branch is packed, or gone
                bases.local_base(open_repo(project, self._cancelled), project.base)
                self._sound[project.id] = evidence
        except OwlError as error:
            return readable(error.message)
        except OSError as error:
            return f"Owl cannot read {project.path}: {error.strerror}."
        return None
