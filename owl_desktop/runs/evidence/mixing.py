"""Takes a change apart, to put the tests from one side of it on the code from the other."""

import posixpath
from collections.abc import Collection, Iterable, Mapping
from functools import cache, cached_property, partial

from owl_desktop.core.evidence import files
from owl_desktop.core.evidence.files import Role
from owl_desktop.core.evidence.proving import Edits
from owl_desktop.core.limits import MAX_PATHS_LISTED
from owl_desktop.core.projects import Project, at_each_level
from owl_desktop.git import trees
from owl_desktop.git.changes import as_text, entries_between
from owl_desktop.git.repo import Repo
from owl_desktop.git.trees import Blob
from owl_desktop.runs.evidence.layout import differs_in_layout_alone
from owl_desktop.runs.evidence.sections import examples_in, plugins_in, splicer

_TASK_FILES = ("Makefile", "makefile", "GNUmakefile", "justfile", "package.json", "tox.ini")
_DECLARE_PLUGINS = ("pyproject.toml", "setup.cfg", "setup.py")
_CHECKING = (Role.TEST, Role.DEFINITION)


class Mixer:
    def __init__(self, repo: Repo, project: Project, fork: str, head: str) -> None:
        self._repo = repo
        self._project = project
        self._fork, self._head = fork, head
        self._old, self._new = trees.files_of(repo, fork), trees.files_of(repo, head)
        both = self._old.keys() | self._new.keys()
        self._changed = sorted(path for path in both if self._old.get(path) != self._new.get(path))
        self._read = cache(partial(trees.read, repo))
        self._roles = {path: files.role_of(path, self._scripts) for path in self._changed}
        self._reporting: Collection[str] = ()

    @property
    def base_may_have_tests(self) -> bool:
        return any(files.role_of(path) is Role.TEST or path.endswith(".rs") for path in self._old)

    def learn_from(self, tests: Iterable[str]) -> None:
        """A file in which a runner found tests is a file of tests, whatever its name."""
        self._reporting = {test.partition("::")[0] for test in tests}
        for path in self._changed:
            is_misnamed = self._roles[path] is Role.CODE and path in self._reporting
            if is_misnamed and not (splicer(path) or examples_in("".join(self._texts(path)))):
                self._roles[path] = Role.TEST

    def old_tests_on_new_code(self) -> str:
        """A commit with the base's tests and definition of the checks, and the Job's packages."""
        replaced = {path: self._old.get(path) for path in self._having(*_CHECKING)}
        for path in self._having(Role.CODE, Role.MANIFEST):
            replaced |= self._spliced(path, self._new, self._old)
        return self._commit(replaced, "The old tests on the new code")

    def new_tests_on_old_code(self) -> str:
        """A commit with the Job's tests, definition of the checks and packages."""
        replaced = {path: self._old.get(path) for path in self._having(Role.CODE, Role.PROSE)}
        for path in self._having(Role.CODE):
            replaced |= self._spliced(path, self._old, self._new)
        return self._commit(replaced, "The new tests on the old code")

    def edits(self) -> Edits:
        changes = {e.path: e.change for e in entries_between(self._repo, self._fork, self._head)}
        own = {path: changes[path] for path in self._having(*_CHECKING) if path in changes}
        tests = {path: each for path, each in own.items() if self._roles[path] is Role.TEST}
        # A file that was moved out of the tests is no longer one.
        moved_in = {each.old_path for each in own.values()}
        gone = [path for path in self._having(Role.TEST) if path not in self._new]
        written = [
            path
            for path, each in tests.items()
            if each.added or (each.binary and path in self._new)
        ]
        cut = [path for path, each in own.items() if each.removed and path in self._new]
        redefined, inline = self._having(Role.DEFINITION), []
        code = []
        for path in self._having(Role.CODE, Role.MANIFEST):
            gained, lost, is_all = self._tests_changed_within(path)
            cut += [path] if lost else []
            if self._roles[path] is Role.MANIFEST:
                redefined += [path] if gained or lost else []
                continue
            code += [] if is_all else [path]
            written += [path] if gained else []
            inline += [path] if gained or lost else []
        texts = [
            self._texts(path) for path in [*self._having(Role.TEST), *inline][:MAX_PATHS_LISTED]
        ]
        reformatted = set(
            filter(self._tests_are_only_reformatted, sorted({*written, *cut})[:MAX_PATHS_LISTED])
        )
        return Edits(
            changes_others=bool(self._having(Role.MANIFEST, Role.PROSE)),
            changes_code=bool(code),
            only_reformats_code=all(map(self._code_is_only_reformatted, code)),
            written=_named(set(written) - reformatted),
            created=_named(path for path in written if path not in self._old),
            deleted=_named(path for path in gone if as_text(path) not in moved_in),
            redefined=_named(redefined),
            cut=_named(set(cut) - reformatted),
            reformatted=_named(reformatted),
            examples=_named([*self._with_changed_examples(), *self._with_new_plugins()]),
            before="\n".join(before for before, _ in texts),
            after="\n".join(after for _, after in texts),
        )

    @cached_property
    def _scripts(self) -> set[str]:
        """The files that the checks run, by themselves or through a Makefile or another script."""
        folder = self._project.folder
        found = {
            path for check in self._project.checks for path in files.scripts_run_by(check, folder)
        }
        waiting = [*found, *at_each_level(_TASK_FILES, folder)]
        while waiting:
            path = waiting.pop()
            text = self._read(self._old.get(path))
            places = {folder, posixpath.dirname(path)}
            helpers = {each for place in places for each in files.helpers_run_by(text, place)}
            waiting += helpers - found
            found |= helpers
        return found

    def _having(self, *roles: Role) -> list[str]:
        return [path for path in self._changed if self._roles[path] in roles]

    def _texts(self, path: str) -> tuple[str, str]:
        return self._read(self._old.get(path)), self._read(self._new.get(path))

    def _splice(self, path: str, text: str, tests_from: str) -> str:
        splice = splicer(path)
        try:
            return splice(text, tests_from) if splice else text
        except (ValueError, TypeError, AttributeError):
            return text  # its own tool cannot read it either, so the checks do not rest on it

    def _spliced(
        self, path: str, code: Mapping[str, Blob], tests: Mapping[str, Blob]
    ) -> dict[str, Blob]:
        if not (splicer(path) and path in code and code[path].is_file):
            return {}
        text = self._read(code[path])
        spliced = self._splice(path, text, self._read(tests.get(path)))
        return {} if spliced == text else {path: trees.write(self._repo, spliced, code[path].mode)}

    def _tests_changed_within(self, path: str) -> tuple[bool, bool, bool]:
        """Whether its tests gained lines, whether they lost some, and whether that is all."""
        if not (splicer(path) and path in self._new):
            return False, False, False
        before, after = self._texts(path)
        undone = self._splice(path, after, before)
        was, now = set(undone.split("\n")), set(after.split("\n"))
        return bool(now - was), bool(was - now), undone.split() == before.split()

    def _code_is_only_reformatted(self, path: str) -> bool:
        before, after = self._texts(path)
        return differs_in_layout_alone(path, before, self._splice(path, after, before))

    def _tests_are_only_reformatted(self, path: str) -> bool:
        before, after = self._texts(path)
        if self._roles[path] is Role.CODE:
            before = self._splice(path, after, before)
        return differs_in_layout_alone(path, before, after)

    def _with_changed_examples(self) -> list[str]:
        paths = [
            path
            for path in self._having(Role.CODE, Role.PROSE)
            if path.endswith(".rs") or path in self._reporting
        ]
        kept = {each for path in paths for each in examples_in(self._texts(path)[1])}
        return [
            path for path in paths if path in self._new and examples_in(self._texts(path)[0]) - kept
        ]

    def _with_new_plugins(self) -> list[str]:
        manifests = [path for path in self._changed if posixpath.basename(path) in _DECLARE_PLUGINS]
        texts = {path: self._texts(path) for path in manifests}
        return [path for path, (old, new) in texts.items() if plugins_in(new) - plugins_in(old)]

    def _commit(self, replaced: Mapping[str, Blob | None], message: str) -> str:
        tree = trees.with_files(self._repo, self._head, replaced)
        return self._repo.commit_tree(tree, [self._head], message)


def _named(paths: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(map(as_text, paths)))
