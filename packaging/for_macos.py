"""The disk image. PyInstaller has already signed Owl.app, ad hoc if no identity was given."""

import os
import platform
import shutil
import sys
from itertools import chain
from pathlib import Path

from bundle import BUILD, DIST, INSTALLERS, VERSION, run

_NOTARY = (
    ("--apple-id", "OWL_NOTARY_APPLE_ID"),
    ("--team-id", "OWL_NOTARY_TEAM_ID"),
    ("--password", "OWL_NOTARY_PASSWORD"),
)


def build_installers(app: Path) -> list[Path]:
    identity = os.environ.get("OWL_SIGNING_IDENTITY")
    account = [(flag, value) for flag, name in _NOTARY if (value := os.environ.get(name))]
    if account and not (identity and len(account) == len(_NOTARY)):
        names = ", ".join(name for _, name in _NOTARY)
        sys.exit(f"Notarising needs all of {names} and OWL_SIGNING_IDENTITY.")
    image = DIST / f"owl-desktop-{VERSION}-{platform.machine()}.dmg"
    options = ["-volname", "Owl", "-fs", "HFS+", "-format", "ULMO", "-ov"]
    run("hdiutil", "create", *options, "-srcfolder", _lay_out(app), image)
    if identity:
        run("codesign", "--sign", identity, "--timestamp", image)
    if account:
        print(run("xcrun", "notarytool", "submit", image, *chain(*account), "--wait"))
        run("xcrun", "stapler", "staple", image)  # which fails unless Apple accepted it
    return [image]


def _lay_out(app: Path) -> Path:
    folder = BUILD / "darwin/image"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    run("ditto", app, folder / app.name)  # it keeps the links and attributes that are signed
    (folder / "Applications").symlink_to("/Applications")
    shutil.copy(INSTALLERS / "dmg/add-to-path.command", folder / "Add owl to the PATH.command")
    shutil.copy(app / "Contents/Resources/THIRD-PARTY-LICENCES.txt", folder)
    return folder
