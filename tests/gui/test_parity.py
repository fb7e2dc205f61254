"""Whatever the CLI can change, the window can, and the reverse."""

from pathlib import Path

import owl_desktop

PACKAGE = Path(owl_desktop.__file__).parent
# The window names the Job to move before, where the CLI names a position.
TWINS = {"MoveJobs": "ReorderJob"}
