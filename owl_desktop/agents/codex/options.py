"""Codex's options. Given on the command line, they win over the user's config.toml."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from owl_desktop.agents.codex import sandbox
from owl_desktop.agents.codex.kit import Kit
from owl_desktop.agents.codex.user_config import UserConfig
from owl_desktop.agents.driver import ABOUT_GIT_IN_A_SANDBOX, Assignment
from owl_desktop.core.accounts import Account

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
_COMMANDS = {
    "allow_login_shell": False,  # it would replace the PATH
    "shell_environment_policy.inherit": "all",
    # The default drops every name with KEY in it, and so GIT_CONFIG_KEY_0.
    "shell_environment_policy.ignore_default_excludes": True,
    "shell_environment_policy.include_only": [],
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
_EXEC = ("exec", "--json", "--color=never", "--skip-git-repo-check")
_IGNORE_RULES = "--ignore-rules"


def for_app_server(account: Account) -> list[str]:
    return ["app-server", *_overrides(_common(account))]


def for_sandbox_trial(user: UserConfig) -> list[str]:
    # A version with no profiles would ignore the config, but it rejects this flag.
    profile = [f"--permission-profile={sandbox.PROFILE}"] if sandbox.CAN_HIDE_FILES else []
    return ["sandbox", *profile, *_overrides(sandbox.for_trial(user))]


def for_cheap_turn(account: Account, user: UserConfig, instructions: Path) -> list[str]:
    """It has a Run's options, so that it finds a version that rejects one."""
    config = _common(account) | _COMMANDS | _CHEAP | {"model_instructions_file": str(instructions)}
    return [
        *_EXEC,
        _IGNORE_RULES,
        *_flags(sandbox="read-only", model=user.model),
        *_overrides(config),
        "-",
    ]


def for_agent(
    assignment: Assignment,
    hidden: Iterable[str],
    env: Mapping[str, str],
    user: UserConfig,
    kit: Kit,
) -> list[str]:
    """`hidden` are the variables that commands must not get, and `env` is the Agent's."""
    confinement = sandbox.for_agent(assignment, env, user)
    places = (*assignment.folders, *(folder.resolve() for folder in assignment.folders))
    commits_in_sandbox = assignment.project.sandbox.enabled and not assignment.form
    about_git = f"\n\n{ABOUT_GIT_IN_A_SANDBOX}" if commits_in_sandbox else ""
    config = _common(assignment.identity.account) | _COMMANDS | confinement.config | kit.config
    config |= {
        "developer_instructions": assignment.instructions + about_git,
        # A worktree inherits the trust of its repository, whose own config would then apply.
        "projects": {str(at): {"trust_level": "untrusted"} for at in places},
        "shell_environment_policy.exclude": sorted(hidden),
    }
    for name, value in sandbox.variables(assignment, env, user).items():
        config[f"shell_environment_policy.set.{name}"] = value
    if effort := assignment.effort or user.effort:
        config["model_reasoning_effort"] = effort.casefold()
    flags = _flags(sandbox=confinement.mode, model=assignment.model or user.model)
    rules = [] if confinement.rules_are_safe and user.forbids_commands else [_IGNORE_RULES]
    if assignment.form:  # not --ephemeral, since its usage is read from the conversation's file
        schema = assignment.scratch / "schema.json"
        schema.write_text(json.dumps(assignment.form.schema))
        flags.append(f"--output-schema={schema}")
        config["mcp_servers"] = {n: {"enabled": False} for n, _ in user.own["mcp_servers"].items()}
    resuming = ["resume", assignment.resumes] if assignment.resumes else []
    return [*_EXEC, *kit.flags, *rules, *flags, *_overrides(config), *resuming, "-"]


def for_gateway(account: Account) -> list[str]:
    return _overrides(_gateway(account))


def _common(account: Account) -> dict[str, object]:
    return _UNATTENDED | _gateway(account)


def _gateway(account: Account) -> dict[str, object]:
    # Codex no longer reads this variable, and would send a gateway's key to OpenAI.
    base_url = account.env.get("OPENAI_BASE_URL")
    return {"openai_base_url": base_url} if base_url else {}


def _flags(**values: str | None) -> list[str]:
    return [f"--{name}={value}" for name, value in values.items() if value]


def _overrides(config: Mapping[str, object]) -> list[str]:
    return [f"--config={key}={_toml(value)}" for key, value in config.items()]


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f"{_toml(k)}={_toml(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return f"[{','.join(map(_toml, value))}]"
    import tomlkit  # 1.5 MiB that an app with no Codex Account never needs

    return tomlkit.item(value).as_string()
