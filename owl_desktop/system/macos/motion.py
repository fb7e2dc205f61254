from ctypes import c_bool

from owl_desktop.system.macos import frameworks


def prefers_reduced_motion() -> bool:
    workspace = frameworks.send(frameworks.objc_class("AppKit", "NSWorkspace"), "sharedWorkspace")
    return bool(frameworks.send(workspace, "accessibilityDisplayShouldReduceMotion", result=c_bool))
