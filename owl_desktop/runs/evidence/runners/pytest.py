"""Has pytest load Owl's plugin.

Naming the plugin in PYTEST_ADDOPTS or PYTEST_PLUGINS would fail every check that then replaces
PYTHONPATH. A `sitecustomize` on PYTHONPATH needs no second variable, so losing it is harmless.
"""

from pathlib import Path

from owl_desktop.runs.evidence.runners.injecting import add_shims, copy_hooks, prepend


def equip(folder: Path, env: dict[str, str], scripts: bytes) -> None:
    prepend(env, "PYTHONPATH", copy_hooks("python", folder))
    # A shim changes what `which python` says, so it is added only where it is needed.
    if b"PYTHONPATH" in scripts:
        add_shims("python", ("pytest", "python", "python3", "uv", "poetry"), folder, env)
