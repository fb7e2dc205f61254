"""What a Claude Code Agent may do: its tools, its sandbox, and its commands when it has none."""

import shutil
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from owl_desktop.agents.driver import Assignment
from owl_desktop.agents.programs import TURN_SANDBOX_OFF, search_path, trial
from owl_desktop.core.projects import Project

HAS_SANDBOX = sys.platform in ("linux", "darwin")

# Left out: the web, subagents, schedules, and moving to another worktree.
TOOLS = ("Bash", "Read", "Edit", "Write", "Glob", "Grep", "NotebookEdit", "TaskStop")

# The sandbox mounts an empty file over each of these while a command runs.
PLACEHOLDERS = (
    *(".bash_profile", ".bashrc", ".claude", ".gitconfig", ".gitmodules", ".idea", ".mcp.json"),
    *(".profile", ".ripgreprc", ".vscode", ".zprofile", ".zshrc"),
)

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
# Below the top, only the folders that a commit needs are open, and that lock is beside them.
_ABOUT_PACKED_REFS = (
    "Git cannot make packed-refs.lock here, which does no harm. If a finished rebase leaves a "
    "cherry-pick under way, delete the file that `git rev-parse --git-path CHERRY_PICK_HEAD` names."
)


def settings(assignment: Assignment, variables: Sequence[str], login: Path) -> dict[str, object]:
    """Claude Code's settings for one Run, which hide those variables and that file."""
    project = assignment.project
    folders = [str(Path(folder).expanduser()) for folder in project.sandbox.writable]
    sandboxed = HAS_SANDBOX and project.sandbox.enabled
    commands = ["Bash"] if sandboxed else _command_rules(project)
    sandbox = {
        "enabled": sandboxed,
        "failIfUnavailable": True,
        "allowUnsandboxedCommands": False,
        "excludedCommands": [_with_arguments(each) for each in project.sandbox.commands],
        "network": {"allowedDomains": project.sandbox.hosts},
        "filesystem": {**_writing(assignment, folders), "denyRead": [str(login)]},
        "credentials": {"envVars": [{"name": name, "mode": "deny"} for name in variables]},
    }
    return {
        "disableAllHooks": True,
        "permissions": {"allow": commands, "additionalDirectories": folders},
        "sandbox": sandbox,
    }


def _writing(assignment: Assignment, folders: list[str]) -> dict[str, list[str]]:
    """Claude Code opens a worktree's git folder by itself, but only when it starts at the top."""
    if not assignment.project.folder:
        return {"allowWrite": folders}
    links = [assignment.git_folders[0] / name for name in ("commondir", "gitdir")]
    opened = [*folders, *map(str, assignment.git_folders)]
    return {"allowWrite": opened, "denyWrite": [*map(str, links)]}


def describe(project: Project) -> str:
    """Tells the Agent its limits, so that it does not spend the night finding them."""
    if HAS_SANDBOX and project.sandbox.enabled:
        return _ABOUT_PACKED_REFS if project.folder else ""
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
