"""Gives build tools caches that they can write, so that the user's own stay as they are.

Most tools can work from a read-only store of packages, such as Cargo's, Go's, Maven's or pnpm's.
Those stay in place, with what setup has downloaded. Only the caches that must be written move.
"""

import sys
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from owl_desktop.system.sandbox.access import existing, is_within, real

_IN_HOME = (
    *(".npm", ".yarn", ".bun/install", ".pnpm-store", ".local/share/pnpm", ".cargo", "go"),
    *(".gradle", ".m2", ".nuget", ".dotnet", ".hex", ".mix", ".bundle", ".swiftpm", ".ccache"),
)
# The variable that moves each cache, and its usual place in the system's folder of caches.
_MOVABLE = {
    "UV_CACHE_DIR": "uv",
    "PIP_CACHE_DIR": "pip",
    "PDM_CACHE_DIR": "pdm",
    "GOCACHE": "go-build",
    "GOLANGCI_LINT_CACHE": "golangci-lint",
    "STATICCHECK_CACHE": "staticcheck",
    "CCACHE_DIR": "ccache",
    "COMPOSER_CACHE_DIR": "composer",
    "CLANG_MODULE_CACHE_PATH": "clang",
    "npm_config_cache": "~/.npm",
    "BUN_INSTALL_CACHE_DIR": "~/.bun/install/cache",
    "GRADLE_USER_HOME": "~/.gradle",
}
_GRADLE_READS = ("gradle.properties", "init.gradle", "init.d/*", "jdks/*/", "wrapper/dists/*/*/*")


def users_caches(env: Mapping[str, str]) -> list[Path]:
    """The folders that exist, none within another."""
    found = existing([_cache_home(env), *(Path.home() / name for name in _IN_HOME)])
    return [path for path in found if path.is_dir() and not set(path.parents) & set(found)]


def private_caches(
    folder: Path, env: Mapping[str, str], writable: Collection[Path], *, is_offline: bool
) -> dict[str, str]:
    """The variables that move into `folder` each cache that is not writable, or set in `env`."""
    folder.mkdir(exist_ok=True)
    chosen, open_folders = {name.upper() for name in env}, existing(writable)
    variables = {
        name: str(folder / name.lower())
        for name, usual in _MOVABLE.items()
        if name.upper() not in chosen and not is_within(_place(usual, env), open_folders)
    }
    if "GRADLE_USER_HOME" in variables:
        variables |= _lend_gradle(Path.home() / ".gradle", Path(variables["GRADLE_USER_HOME"]))
    if is_offline:
        variables["npm_config_update_notifier"] = "false"
        variables["UV_OFFLINE"] = "1"  # or it asks the index about what it has cached
        if "UV_CACHE_DIR" in variables:  # it has nothing to build an edited project with
            variables["UV_NO_SYNC"] = "1"
    return {name: value for name, value in variables.items() if name not in env}


def _cache_home(env: Mapping[str, str]) -> Path:
    usual = "Library/Caches" if sys.platform == "darwin" else ".cache"
    return Path(env.get("XDG_CACHE_HOME") or Path.home() / usual)


def _place(usual: str, env: Mapping[str, str]) -> Path:
    return real(_cache_home(env) / Path(usual).expanduser())


def _lend_gradle(users: Path, own: Path) -> dict[str, str]:
    """Gradle keeps its locks beside its downloads, so the downloads are linked one by one."""
    for path in (path for pattern in _GRADLE_READS for path in users.glob(pattern)):
        if path.suffix != ".lck":
            link = own / path.relative_to(users)
            with suppress(OSError):  # Windows may forbid links, and Gradle then downloads again
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(path)
    return {"GRADLE_RO_DEP_CACHE": str(users / "caches")} if (users / "caches").is_dir() else {}
