from msgspec import Struct


class Record(Struct, frozen=True):
    """An immutable value that is safe to share between threads, store and send as JSON."""
