"""Has a program that must not be stopped give way to the user."""

import sys
from contextlib import suppress

if sys.platform == "win32":

    def give_way(pid: int) -> None:
        import psutil

        with suppress(psutil.Error):
            leader = psutil.Process(pid)
            for process in (leader, *leader.children(recursive=True)):
                process.nice(psutil.IDLE_PRIORITY_CLASS)

else:
    import os
    from pathlib import Path

    _NICEST = 19

    def give_way(pid: int) -> None:
        """For the leader of a session. What it starts later inherits the priority."""
        with suppress(OSError):
            os.setpriority(os.PRIO_PGRP, pid, _NICEST)
            # Linux may share the processor out by session first, and by niceness only within one.
            Path(f"/proc/{pid}/autogroup").write_text(str(_NICEST))
