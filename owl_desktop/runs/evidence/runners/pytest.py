"""Has pytest load Owl's plugin.

Naming the plugin in PYTEST_ADDOPTS or PYTEST_PLUGINS would fail every check that then replaces
PYTHONPATH. A `sitecustomize` on PYTHONPATH needs no second variable, so losing it is harmless.
"""

import os
import shutil
from pathlib import Path

from owl_desktop.system.paths import resource


def equip(folder: Path, env: dict[str, str]) -> None:
    hooks = folder / "python"
    hooks.mkdir(exist_ok=True)
    for name in ("sitecustomize.py", "owl_pytest.py"):
        shutil.copyfile(resource("runners", "python", name), hooks / name)
    env["PYTHONPATH"] = os.pathsep.join(filter(None, [str(hooks), env.get("PYTHONPATH")]))
