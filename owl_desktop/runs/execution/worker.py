"""Work on a thread of its own that can be frozen, thawed and ended. It knows nothing of Jobs."""

import threading
from collections.abc import Callable

from owl_desktop.core.runs import Cause
from owl_desktop.runs.execution.control import Control


class Worker:
    """A `RunHandle`. `work` must call `control.proceed` between its steps."""

    def __init__(self, name: str, control: Control, work: Callable[[], None]) -> None:
        self._control = control
        self._thread = threading.Thread(target=work, name=name)
        self._thread.start()

    def freeze(self) -> None:
        self._control.freeze()

    def thaw(self) -> None:
        self._control.thaw()

    def end(self, cause: Cause, detail: str) -> None:
        self._control.end(cause, detail)

    def join(self) -> None:
        self._thread.join()
