import ctypes
from typing import Any


def declared(library: ctypes.CDLL, **prototypes: tuple[Any, ...]) -> ctypes.CDLL:
    """Gives each function its result and argument types, without which pointers lose half."""
    for name, (result, *arguments) in prototypes.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    return library
