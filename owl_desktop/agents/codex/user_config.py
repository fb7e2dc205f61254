"""What Owl carries over from Codex's config files, where its own options would replace it."""

import glob
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from owl_desktop.agents.driver import Identity
from owl_desktop.agents.events import Node
from owl_desktop.agents.files import read_settings, read_text, tool_folder
from owl_desktop.core.text import first_line

_DENIALS = ("deny", "none")


class UserConfig:
    """The config of an Account's folder, and the user's own if that is another."""

    def __init__(self, identity: Identity, env: Mapping[str, str]) -> None:
        self.folder = tool_folder(env, "codex")
        self.own = _read(self.folder)
        self._users = _read(tool_folder(identity.env, "codex"))

    @property
    def model(self) -> str | None:
        return self._choice("model")

    @property
    def effort(self) -> str | None:
        return self._choice("model_reasoning_effort")

    def _choice(self, key: str) -> str | None:
        # A model that was chosen for another provider may not exist on this Account.
        providers = {each["model_provider"].text or "openai" for each in (self.own, self._users)}
        inherited = self._users[key].text if len(providers) == 1 else ""
        return first_line(self.own[key].text or inherited) or None

    @property
    def servers(self) -> dict[str, Node]:
        """Only the Account's own, since another's keys would have to go on the command line."""
        return dict(self.own["mcp_servers"].items())

    @property
    def skills_turned_off(self) -> list[dict[str, str]]:
        """Each has a `path` or a `name`."""
        entries = (each for layer in (self.own, self._users) for each in layer["skills"]["config"])
        off = [each for each in entries if each["enabled"].is_false]
        return [{key: each[key].text} for each in off for key in ("path", "name") if each[key].text]

    def chosen_servers(self, listed: Sequence[str]) -> Sequence[str]:
        """With no list, a Project has those that are on by day."""
        return listed or [name for name, it in self.servers.items() if not it["enabled"].is_false]

    @property
    def forbids_commands(self) -> bool:
        return any("forbidden" in read_text(file) for file in self.folder.glob("rules/*.rules"))

    def denied_paths(self, *copies: Path) -> list[str]:
        """Absolute paths and globs. `copies` are as `Assignment.copies`, in one list."""
        denied = []
        for profile in self._profiles(copies):
            for top, entry in profile["filesystem"].items():
                below = [name for name, access in entry.items() if access.text in _DENIALS]
                if top in (":workspace_roots", ":project_roots"):
                    roots = [Path(glob.escape(str(copy))) for copy in copies]
                else:
                    roots = [Path.home() / top[2:] if top.startswith("~/") else Path(top)]
                    below += ["."] if entry.text in _DENIALS else []
                denied += [root / name for root in roots for name in below]
        return [str(path) for path in denied if path.is_absolute()]

    def denied_hosts(self, *copies: Path) -> list[str]:
        domains = (profile["network"]["domains"] for profile in self._profiles(copies))
        return [host for each in domains for host, access in each.items() if access.text == "deny"]

    def _profiles(self, copies: tuple[Path, ...]) -> Iterator[Node]:
        """Each file's default permission profile, and those that it extends."""
        layers = [self.own, self._users, *(_read(copy / ".codex") for copy in copies)]
        waiting = [layer["default_permissions"].text for layer in layers]
        seen = set()
        while waiting:
            if (name := waiting.pop()) not in seen:
                seen.add(name)
                for profile in (layer["permissions"][name] for layer in layers):
                    waiting.append(profile["extends"].text)
                    yield profile


def _read(folder: Path) -> Node:
    return read_settings(folder / "config.toml", tomllib.loads)
