"""Spares an `owl` command most garbage collections, since nearly all it makes lives until it exits.

With the app closed, `owl config list` took 458 ms of CPU with this and 572 ms without. This can go
when the two are level. Every command imports this module, so it imports only `gc`.
"""

import gc

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def collect_rarely() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def skip_collection_at_exit() -> None:
    gc.freeze()
