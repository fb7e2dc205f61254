import sys
from ctypes import byref
from ctypes.wintypes import BOOL

from owl_desktop.system.windows import api

assert sys.platform == "win32"

_SPI_GETCLIENTAREAANIMATION = 0x1042


def prefers_reduced_motion() -> bool:
    animates = BOOL(True)
    api.user32().SystemParametersInfoW(_SPI_GETCLIENTAREAANIMATION, 0, byref(animates), 0)
    return not animates.value
