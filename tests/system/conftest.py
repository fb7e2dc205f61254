import sys

# The macOS tests replace the system's libraries, so they run on Linux too.
collect_ignore = {
    "linux": ["windows"],
    "darwin": ["windows", "linux"],
    "win32": ["linux", "macos"],
}[sys.platform]
