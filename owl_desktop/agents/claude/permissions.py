"""What a Claude Code Agent may do: its tools, its sandbox, and its commands when it has none."""

import re
import shlex
import shutil
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from itertools import product
from pathlib import Path
from typing import NamedTuple

from owl_desktop.agents.caches import cache_folder, cache_variables
from owl_desktop.agents.claude.user_settings import Denials, as_in_rules, denials, path_rule
from owl_desktop.agents.driver import ABOUT_GIT_IN_A_SANDBOX, Assignment
from owl_desktop.agents.files import is_inside
from owl_desktop.agents.hidden import hidden_paths, opened_secrets, patterns_in
from owl_desktop.agents.programs import TURN_SANDBOX_OFF, search_path, trial
from owl_desktop.core.projects import Project
from owl_desktop.system.sandbox.access import real

HAS_SANDBOX = sys.platform in ("linux", "darwin")

# Left out: the web, schedules, and moving to another worktree.
TOOLS = ("Bash", "Read", "Edit", "Write", "Glob", "Grep", "NotebookEdit", "TaskStop")

# The sandbox mounts an empty file over each of these while a command runs.
PLACEHOLDERS = (
    *(".bash_profile", ".bashrc", ".claude", ".gitconfig", ".gitmodules", ".idea", ".mcp.json"),
    *(".profile", ".ripgreprc", ".vscode", ".zprofile", ".zshrc"),
)

_NAME_RULE = re.compile(r"Read\(([^/~]+)\)")
_INSTRUCTIONS = ("CLAUDE*.md", "AGENTS.md", ".claude", ".claude/*", ".claude/rules/**/*")

# Claude Code itself allows what only reads, and confines file commands to the worktree.
_UNSANDBOXED_COMMANDS = (
    *("git add", "git commit", "git mv", "git rm", "git restore", "git revert", "git apply"),
    *("git checkout", "git merge", "git rebase", "git cherry-pick", "git reset"),
    *("make", "just", "cmake", "ctest"),
    *("npm test", "npm run", "npm ci", "pnpm test", "pnpm run", "yarn test", "yarn run"),
    *("node --test", "npx tsc", "npx eslint", "npx prettier", "npx jest", "npx vitest"),
    *("pytest", "python -m pytest", "python3 -m pytest", "uv run pytest", "ruff", "mypy"),
    *("python -m unittest", "python3 -m unittest"),
    *("cargo build", "cargo check", "cargo test", "cargo clippy", "cargo fmt"),
    *("go build", "go test", "go vet", "gofmt"),
    *("dotnet build", "dotnet test", "mvn test", "./gradlew test", "./gradlew build"),
)


class Rules(NamedTuple):
    allow: list[str]
    deny: list[str]
    hidden: list[Path]


def settings(
    assignment: Assignment,
    variables: Sequence[str],
    env: Mapping[str, str],
    more: Rules | None = None,
) -> dict[str, object]:
    """Claude Code's settings for one Run, which hide those variables. `env` is the Agent's."""
    project, more = assignment.project, more or Rules([], [], [])
    denied, secrets = denials(assignment, env), [*hidden_paths(assignment, env), *more.hidden]
    readable = [Path(path).expanduser() for path in project.sandbox.readable]
    folders = [str(Path(folder).expanduser()) for folder in project.sandbox.writable]
    sandboxed = HAS_SANDBOX and project.sandbox.enabled
    commands = ["Bash"] if sandboxed else _command_rules(project)
    sandbox = {
        "enabled": sandboxed,
        "failIfUnavailable": True,
        "allowUnsandboxedCommands": False,
        "excludedCommands": [_with_arguments(each) for each in project.sandbox.commands],
        "network": {
            "allowedDomains": project.sandbox.hosts,
            "deniedDomains": denied.hosts,
            "allowLocalBinding": project.sandbox.local_ports,
        },
        "filesystem": {
            **_writing(assignment, [*folders, str(cache_folder(assignment))], denied.writes),
            "denyRead": [*map(str, secrets), *denied.reads],
            "allowRead": _reopened(assignment, env, denied),
        },
        "credentials": {"envVars": [{"name": name, "mode": "deny"} for name in variables]},
    }
    return {
        "disableAllHooks": True,
        "disableBundledSkills": True,
        "claudeMdExcludes": list(_instructions_from_elsewhere(assignment)),
        "permissions": {
            "allow": [*commands, *map(_read_rule, readable), *more.allow],
            "deny": [*map(_read_rule, secrets), *denied.rules, *more.deny],
            "additionalDirectories": folders,
        },
        "sandbox": sandbox,
    }


def may_read(assignment: Assignment, env: Mapping[str, str]) -> Callable[[Path], bool]:
    """Whether Owl may hand the Agent a copy of a file. A wildcard here also crosses folders."""
    denied = denials(assignment, env)
    paths = [*hidden_paths(assignment, env), *map(real, denied.reads)]
    rules = [
        *denied.rules,
        *map(_read_rule, paths),
        *(f"Read(/{each})" for each in map(real, denied.reads)),
    ]
    home = path_rule("Read", Path.home(), "/")[:-1]
    reads = (rule.replace("Read(~/", home) for rule in rules if rule.startswith("Read("))
    patterns = [rule[len("Read(") : -1].replace("**/", "*") for rule in reads]
    patterns += [f"{pattern.rstrip('/')}/*" for pattern in patterns]

    def allows(file: Path) -> bool:
        names = [name for each in (file, real(file)) for name in (each.name, as_in_rules(each))]
        return not any(fnmatchcase(name, pattern) for name, pattern in product(names, patterns))

    return allows


def shell_preamble(assignment: Assignment, hidden: Sequence[str], env: Mapping[str, str]) -> str:
    """What Claude Code's shell reads before each command, in the sandbox or not."""
    caches = cache_variables(assignment, env) if HAS_SANDBOX else {}
    exports = (f"export {name}={shlex.quote(value)}\n" for name, value in caches.items())
    return f"unset {' '.join(hidden)}\n{''.join(exports)}"


def _reopened(assignment: Assignment, env: Mapping[str, str], denied: Denials) -> list[str]:
    """The sandbox hides cloud credentials by itself. Opening one also lifts the user's denial."""
    named = "\n".join((*denied.rules, *denied.reads))
    return [
        str(path)
        for path in opened_secrets(assignment, env)
        if path.exists() and not any(f"/{part}" in named for part in _below_home(path))
    ]


def _below_home(path: Path) -> tuple[str, ...]:
    return path.parts[len(Path.home().parts) :] if Path.home() in path.parents else (path.name,)


def hidden_in_worktree(assignment: Assignment, env: Mapping[str, str]) -> tuple[str, ...]:
    if not (HAS_SANDBOX and assignment.project.sandbox.enabled):
        return ()
    denied, top = denials(assignment, env), path_rule("Read", assignment.worktree, "/")[:-1]
    anchored = [f"/{rule[len(top) : -1]}" for rule in denied.rules if rule.startswith(top)]
    anywhere = [found[1] for rule in denied.rules if (found := _NAME_RULE.fullmatch(rule))]
    return *anchored, *anywhere, *patterns_in(assignment.worktree, denied.reads)


def _writing(assignment: Assignment, folders: list[str], denied: list[str]) -> dict[str, list[str]]:
    """Claude Code opens a worktree's git folder by itself, but only when it starts at the top."""
    if not assignment.project.folder:
        return {"allowWrite": folders, "denyWrite": denied}
    links = [assignment.git_folders[0] / name for name in ("commondir", "gitdir")]
    opened = [*folders, *map(str, assignment.git_folders)]
    return {"allowWrite": opened, "denyWrite": [*map(str, links), *denied]}


def _instructions_from_elsewhere(assignment: Assignment) -> Iterator[str]:
    """Claude Code would send whatever file these link to, and an Agent can make such a link."""
    for folder, pattern in product(assignment.folders, _INSTRUCTIONS):
        for path in folder.glob(pattern):
            if not is_inside(path, assignment.worktree):
                # A wildcard stands for each character that a pattern would read as syntax.
                literal = re.sub(r"[^\w/ .:-]", "?", path.as_posix())
                yield from (literal, f"{literal}/**")


def _read_rule(path: Path) -> str:
    return path_rule("Read", path, "/**" if path.is_dir() else "")


def describe(project: Project) -> str:
    """Tells the Agent its limits, so that it does not spend the night finding them."""
    if HAS_SANDBOX and project.sandbox.enabled:
        return ABOUT_GIT_IN_A_SANDBOX if project.folder else ""
    return (
        "Besides commands that only read, or change files in the worktree, you may run only "
        f"these, with any arguments: {'; '.join(_allowed_commands(project))}"
    )


def _allowed_commands(project: Project) -> tuple[str, ...]:
    return (*project.sandbox.commands, *project.checks, *project.setup, *_UNSANDBOXED_COMMANDS)


def _command_rules(project: Project) -> list[str]:
    if "*" in project.sandbox.commands:
        return ["Bash"]
    commands = _allowed_commands(project)
    patterns = dict.fromkeys([*commands, *map(_with_arguments, commands)])
    return [f"Bash({_escape(pattern)})" for pattern in patterns]


def _with_arguments(command: str) -> str:
    return command if command.endswith("*") else f"{command} *"


def _escape(pattern: str) -> str:
    return pattern.replace("\\", "\\\\").replace("(", "\\(").replace(")", "\\)")


def sandbox_problem(env: Mapping[str, str]) -> str | None:
    if sys.platform != "linux":
        return None
    bubblewrap = shutil.which("bwrap", path=search_path(env))
    if not bubblewrap or not shutil.which("socat", path=search_path(env)):
        return (
            "Claude Code's sandbox needs bubblewrap and socat. Install them "
            f"(on Debian: sudo apt install bubblewrap socat), or {TURN_SANDBOX_OFF}"
        )
    isolation = ("--unshare-user", "--unshare-net", "--unshare-pid", "--ro-bind", "/", "/")
    if failure := trial((bubblewrap, *isolation, "--proc", "/proc", "true"), env):
        return (
            f"Claude Code's sandbox cannot start ({failure}). Let bubblewrap make user namespaces "
            f"(Ubuntu needs an AppArmor profile for it), or {TURN_SANDBOX_OFF}"
        )
    return None
