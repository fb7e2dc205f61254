"""The sandbox on macOS: a profile for sandbox-exec, in which the last rule that matches decides."""

from pathlib import Path

from owl_desktop.system.sandbox.access import Access, existing

PROGRAM = "/usr/bin/sandbox-exec"
# The keychain, the clipboard and the opening of apps are Mach services too, and stay closed.
BASE = """\
(version 1)
(deny default)
(allow process-exec process-fork sysctl-read file-read* pseudo-tty)
(allow ipc-posix-sem ipc-posix-shm user-preference-read)
(allow signal process-info* (target same-sandbox))
(allow mach-lookup
  (global-name "com.apple.system.opendirectoryd.libinfo")
  (global-name "com.apple.system.opendirectoryd.membership")
  (global-name "com.apple.system.notification_center")
  (global-name "com.apple.system.logger")
  (global-name "com.apple.logd")
  (global-name "com.apple.bsd.dirhelper")
  (global-name "com.apple.FSEvents"))
(allow file-write-data file-ioctl
  (literal "/dev/null") (literal "/dev/zero") (literal "/dev/tty") (literal "/dev/ptmx")
  (literal "/dev/dtracehelper") (subpath "/dev/fd") (regex #"^/dev/ttys[0-9]+$"))
(allow system-socket (socket-domain AF_UNIX))
(allow network-bind network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))
"""
# Metadata stays readable, since a tool looks at each folder on the way down to its own.
_HIDE = "(deny file-read-data file-read-xattr file-write* network-outbound {0})"
_SHOW = "(allow file-read-data file-read-xattr {0})"
_READ = _SHOW + "\n(deny file-write* {0})"
_OPEN = _SHOW + "\n(allow network-outbound (remote unix-socket {0}))"
_WRITE = _OPEN + "\n(allow file-write* {0})\n(allow network-bind (local unix-socket {0}))"


def arguments(access: Access) -> list[str]:
    """Paths go in as parameters, so that none is read as part of the profile."""
    kinds = {
        _HIDE: access.hidden,
        _READ: access.readable,
        _OPEN: access.opened,
        _WRITE: access.writable,
    }
    rules: list[tuple[Path, str]] = [
        (path, rule) for rule, paths in kinds.items() for path in existing(paths)
    ]
    rules.sort(key=lambda pair: pair[0])
    lines = [rule.format(f'(subpath (param "P{n}"))') for n, (_, rule) in enumerate(rules)]
    parameters = [f"-DP{n}={path}" for n, (path, _) in enumerate(rules)]
    return ["-p", BASE + "\n".join(lines), *parameters]
