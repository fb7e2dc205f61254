"""What differs when Owl is a packaged program, with a Python and libraries of its own."""

import os
import sys
from functools import cache
from pathlib import Path

_BUNDLE_SEARCH_PATHS = (
    *("PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"),
    *("QT_PLUGIN_PATH", "QML2_IMPORT_PATH", "QML_IMPORT_PATH"),
)


def owl_argv(program: Path | None = None) -> list[str]:
    """The arguments that run this very Owl, which on a packaged machine is the only Python."""
    module = [] if getattr(sys, "frozen", False) else ["-P", "-m", "owl_desktop"]
    return [str(program or sys.executable), *module]


def console_argv() -> list[str]:
    """As `owl_argv`, for a terminal: the app may be a program that opens no console."""
    program = Path(sys.executable)
    stem = {"owl-app": "owl", "pythonw": "python"}.get(program.stem)
    return owl_argv(program.with_stem(stem) if stem else program)


def inherited() -> dict[str, str]:
    """Owl's own environment, without what a packaged Owl added to find its own libraries."""
    env = dict(os.environ)
    if bundle := getattr(sys, "_MEIPASS", None):
        _leave_bundle(env, Path(bundle))
    return env


def _leave_bundle(env: dict[str, str], bundle: Path) -> None:
    for name in [
        name for name in env if name.startswith("_PYI_") or name == "LD_LIBRARY_PATH_ORIG"
    ]:
        del env[name]
    # On macOS the bundle's files are spread over the folders of Owl.app/Contents.
    root = bundle.parent if bundle.name == "Frameworks" else bundle
    for name in _BUNDLE_SEARCH_PATHS:
        entries = env.pop(name, "").split(os.pathsep)
        if kept := [each for each in entries if each and not Path(each).is_relative_to(root)]:
            env[name] = os.pathsep.join(kept)
    _keep_libraries_from_children(bundle)


@cache
def _keep_libraries_from_children(bundle: Path) -> None:
    """Windows hands the bundle's library folder down outside the environment."""
    if sys.platform == "win32":
        import ctypes

        os.add_dll_directory(str(bundle))
        ctypes.windll.kernel32.SetDllDirectoryW(None)
