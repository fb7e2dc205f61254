"""Codex's options. Given on the command line, they win over the user's config.toml."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import tomlkit

from owl_desktop.agents.driver import Assignment
from owl_desktop.core.accounts import Account
from owl_desktop.core.projects import Sandbox

_UNATTENDED = {
    "approval_policy": "never",
    "check_for_update_on_startup": False,
    "notify": [],
    "agents.enabled": False,  # a subagent's tokens would go uncounted
    "features.apps": False,
    "features.hooks": False,
    "features.memories": False,
    "features.plugins": False,
    "features.shell_snapshot": False,  # it writes the environment, secrets and all, to a file
    "web_search": "disabled",
}
_CHEAP = {
    "model_reasoning_effort": "low",
    "project_doc_max_bytes": 0,
    "skills.include_instructions": False,
    "features.goals": False,
    "features.image_generation": False,
    "features.shell_tool": False,
    "features.view_image": False,
}
# The user's own rules would let commands such as `git push` out of the sandbox.
_EXEC = ("exec", "--json", "--color=never", "--skip-git-repo-check", "--ignore-rules")
# To let git make that lock would be to let the Agent write anywhere in the user's .git folder.
_ABOUT_GIT = (
    "\n\nIn your sandbox, git's errors about packed-refs.lock are harmless. If git reports a "
    "cherry-pick after a rebase has finished, delete CHERRY_PICK_HEAD from the worktree's git "
    "folder."
)


def for_app_server(account: Account) -> list[str]:
    return ["app-server", *_overrides(_common(account))]


def for_cheap_turn(account: Account, instructions: Path) -> list[str]:
    config = _common(account) | _CHEAP | {"model_instructions_file": str(instructions)}
    return [*_EXEC, "--sandbox=read-only", *_overrides(config), "-"]


def for_agent(assignment: Assignment, hidden: Iterable[str]) -> list[str]:
    sandbox = assignment.project.sandbox
    places = (*assignment.folders, *(folder.resolve() for folder in assignment.folders))
    config = _common(assignment.identity.account) | {
        "developer_instructions": assignment.instructions + (_ABOUT_GIT if sandbox.enabled else ""),
        # A worktree inherits the trust of its repository, whose own config would then apply.
        "projects": {str(at): {"trust_level": "untrusted"} for at in places},
        "allow_login_shell": False,  # it would replace the PATH
        "shell_environment_policy.inherit": "all",
        # The default drops every name with KEY in it, and so GIT_CONFIG_KEY_0.
        "shell_environment_policy.ignore_default_excludes": True,
        "shell_environment_policy.include_only": [],
        "shell_environment_policy.exclude": sorted(hidden),
    }
    if sandbox.enabled:
        top = (assignment.worktree,) if assignment.project.folder else ()
        config |= _sandbox(sandbox, (*top, *assignment.git_folders))
    if assignment.effort:
        config["model_reasoning_effort"] = assignment.effort.casefold()
    mode = "workspace-write" if sandbox.enabled else "danger-full-access"
    model = [f"--model={assignment.model}"] if assignment.model else []
    return [*_EXEC, f"--sandbox={mode}", *model, *_overrides(config), "-"]


def _common(account: Account) -> dict[str, object]:
    # Codex no longer reads this variable, and would send a gateway's key to OpenAI.
    base_url = account.env.get("OPENAI_BASE_URL")
    return _UNATTENDED | ({"openai_base_url": base_url} if base_url else {})


def _sandbox(sandbox: Sandbox, git_folders: Iterable[Path]) -> dict[str, object]:
    folders = (*git_folders, *(Path(folder).expanduser() for folder in sandbox.writable))
    config: dict[str, object] = {
        "sandbox_workspace_write.writable_roots": [str(folder) for folder in folders],
        "sandbox_workspace_write.network_access": bool(sandbox.hosts),
    }
    if sandbox.hosts:
        domains = dict.fromkeys(sandbox.hosts, "allow")
        config["features.network_proxy"] = {"enabled": True, "domains": domains}
    return config


def _overrides(config: Mapping[str, object]) -> list[str]:
    return [f"--config={key}={_toml(value)}" for key, value in config.items()]


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f"{_toml(k)}={_toml(v)}" for k, v in value.items()) + "}"
    return tomlkit.item(value).as_string()
