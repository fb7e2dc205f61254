"""Builds this system's installers into dist/."""

import argparse
import subprocess
import sys

import for_linux
import for_macos
import for_windows
from bundle import DIST, freeze, frozen_folder

_BUILDERS = {
    "linux": for_linux.build_installers,
    "darwin": for_macos.build_installers,
    "win32": for_windows.build_installers,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev package", description=__doc__)
    step = parser.add_mutually_exclusive_group()
    step.add_argument("--freeze-only", action="store_true", help="stop at the programs in build/")
    step.add_argument("--wrap", choices=_BUILDERS, help="use the programs that are in build/")
    options = parser.parse_args()
    frozen = frozen_folder(options.wrap) if options.wrap else freeze()
    if not frozen.exists():
        sys.exit(f"There is no {frozen} to wrap.")
    if not options.freeze_only:
        DIST.mkdir(exist_ok=True)
        for installer in _BUILDERS[options.wrap or sys.platform](frozen):
            print(f"{installer} ({installer.stat().st_size / 2**20:.1f} MiB)")


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(f"{error.stdout}{error.cmd[0]} failed with status {error.returncode}.")
