"""Builds `owl-app` and `owl` into one folder, and on macOS into Owl.app. bundle.py runs this."""

import os
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

sys.path.insert(0, SPECPATH)

from bundle import BUNDLE_ID, ROOT, VERSION, is_shipped, unwanted_modules
from icons import write_program_icon
from licences import write_notices

work = Path(workpath)
icon = write_program_icon(work)
notices = write_notices(work / "THIRD-PARTY-LICENCES.txt")
# The guard's git.exe is made from one of these.
launchers = collect_data_files("distlib", includes=["t64*.exe"]) if sys.platform == "win32" else []

analysis = Analysis(
    [ROOT / "packaging/launcher.py"],
    pathex=[str(ROOT)],
    hookspath=[str(ROOT / "packaging/hooks")],
    # Commands and pages are imported by name, when first needed.
    hiddenimports=collect_submodules("owl_desktop"),
    # An archive would be copied into both programs. Plain files are shared.
    noarchive=True,
    excludes=unwanted_modules(),
    datas=[
        (ROOT / "resources", "owl_desktop/resources"),
        (ROOT / "owl_desktop/store/migrations", "owl_desktop/store/migrations"),
        (ROOT / "LICENSE", "."),
        (notices, "."),
        *copy_metadata("junitparser"),  # it reads its own version when it is imported
        *launchers,
    ],
)
# The launcher does what Owl needs of the Qt hook, and Owl needs nothing of the others.
launcher = [script for script in analysis.scripts if script[0] == "launcher"]
modules = PYZ(analysis.pure)
programs = [
    EXE(
        modules,
        launcher,
        [("X utf8=1", None, "OPTION")] if sys.platform == "linux" else [],  # whatever the locale
        name=name,
        console=console,
        icon=icon,
        exclude_binaries=True,
        codesign_identity=os.environ.get("OWL_SIGNING_IDENTITY") or None,
        entitlements_file=str(ROOT / "installers/dmg/entitlements.plist"),
    )
    for name, console in (("owl", True), ("owl-app", False))
]
files = [each for each in analysis.binaries + analysis.datas if is_shipped(*each)]
folder = COLLECT(*programs, files, name="owl", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Owl.app",
        icon=icon,
        bundle_identifier=BUNDLE_ID,
        version=VERSION,
        info_plist={
            "CFBundleExecutable": "owl-app",
            "CFBundleVersion": VERSION,
            "LSApplicationCategoryType": "public.app-category.developer-tools",
            "LSBackgroundOnly": False,
            "LSMinimumSystemVersion": "14.0",  # that of the PySide6 wheels
        },
    )
