"""Has Node.js load Owl's hooks for node:test, Jest and Vitest."""

from pathlib import Path

from owl_desktop.runs.evidence.runners.injecting import add_shims, copy_hooks


def equip(folder: Path, env: dict[str, str], scripts: bytes) -> None:
    # Node's permission model would refuse to read the hooks, and so fail the check.
    flags = scripts + env.get("NODE_OPTIONS", "").encode(errors="replace")
    if b"--permission" in flags or b"--experimental-permission" in flags:
        return
    preload = (copy_hooks("node", folder) / "preload.cjs").as_posix()
    quoted = preload.replace("\\", "\\\\").replace('"', '\\"')
    option = env["OWL_NODE_OPTION"] = f'--require "{quoted}"'
    env["NODE_OPTIONS"] = " ".join(filter(None, [env.get("NODE_OPTIONS"), option]))
    # A shim changes what `which node` says, so it is added only where it is needed.
    if b"NODE_OPTIONS" in scripts and (shims := add_shims("node", ["node"], folder, env)):
        env["OWL_NODE_SHIM"] = str(shims)
