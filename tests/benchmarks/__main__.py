"""Runs the benchmarks that are named, or all, each in a process of its own."""

import subprocess
import sys

NAMES = [
    *("freeze", "start", "drain", "rest", "growth", "launch", "cli", "scale"),
    *("week", "forecast", "window", "passes", "review", "year", "big", "tray"),
]

wanted = sys.argv[1:] or NAMES
if unknown := set(wanted) - set(NAMES):
    sys.exit(f"There is no benchmark {', '.join(unknown)}. Choose from: {', '.join(NAMES)}.")
missed = [
    name for name in wanted if subprocess.call([sys.executable, "-m", f"{__package__}.{name}"])
]
sys.exit(f"\nMissed a target, or failed: {', '.join(missed)}." if missed else 0)
