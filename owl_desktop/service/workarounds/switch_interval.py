"""Makes a busy thread give up the GIL sooner, so that a freeze or a repaint does not wait for it.

After each system call, a thread waits a whole switch interval to get the GIL back from a busy one:
https://github.com/python/cpython/issues/90204. Beside a busy thread, a 0.1 ms sleep took 5.3 ms at
the default interval of 5 ms, and 0.4 ms at this one. A freeze makes several such calls, and the
window waits as long each time Qt calls into Python. This can go when Owl runs without the GIL.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

_SWITCH_SECONDS = 0.0002


@contextmanager
def switching_threads_sooner() -> Iterator[None]:
    before = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_SECONDS)
    try:
        yield
    finally:
        sys.setswitchinterval(before)
