"""A PATH on which no search can find an Agent of this machine."""

import shutil

_BASICS = ("git", "sh", "cat", "sed", "sleep", "mkdir", "true", "false", "env", "bwrap", "socat")


def use_bare_path(folder, monkeypatch):
    folder.mkdir()
    for name in _BASICS:
        (folder / name).symlink_to(shutil.which(name))
    monkeypatch.setenv("PATH", str(folder))
    return folder
