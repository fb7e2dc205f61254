"""The .deb and the .rpm, which hold the same files."""

import platform
import shutil
from pathlib import Path

from bundle import BUILD, BUNDLE_ID, DIST, INSTALLERS, ROOT, VERSION, filled, run
from icons import SVG, write_icon

_PACKAGE = "owl-desktop"
_HOME = "opt/owl"
_ICON_PIXELS = (32, 48, 128, 256)


def build_installers(frozen: Path) -> list[Path]:
    work = BUILD / "linux/packages"
    shutil.rmtree(work, ignore_errors=True)
    tree = work / "tree"
    _lay_out(frozen, tree)
    return [_build_rpm(work, tree), _build_deb(work, tree)]


def _lay_out(frozen: Path, tree: Path) -> None:
    shutil.copytree(frozen, tree / _HOME, symlinks=True)
    # A Python that was built from source is three quarters debugging data. Qt comes without any.
    libraries = [file for file in _libraries_in(tree) if "PySide6" not in file.parts]
    run("strip", "--strip-debug", *libraries)
    share = tree / "usr/share"
    files = {
        "applications/owl.desktop": INSTALLERS / "linux/owl.desktop",
        f"metainfo/{BUNDLE_ID}.metainfo.xml": INSTALLERS / "linux/metainfo.xml",
        "icons/hicolor/scalable/apps/owl.svg": SVG,
        f"doc/{_PACKAGE}/copyright": ROOT / "LICENSE",
        f"doc/{_PACKAGE}/THIRD-PARTY-LICENCES.txt": frozen / "_internal/THIRD-PARTY-LICENCES.txt",
    }
    for name, source in files.items():
        (share / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, share / name)
    for pixels in _ICON_PIXELS:
        write_icon(share / f"icons/hicolor/{pixels}x{pixels}/apps/owl.png", pixels)
    (tree / "usr/bin").mkdir()
    (tree / "usr/bin/owl").symlink_to(f"/{_HOME}/owl")


def _libraries_in(tree: Path) -> list[Path]:
    return [
        file for file in tree.rglob("*.so*") if ".so" in file.suffixes and not file.is_symlink()
    ]


def _build_rpm(work: Path, tree: Path) -> Path:
    shipped = {file.name for file in _libraries_in(tree)}
    macros = {
        "_topdir": work / "rpm",
        "_rpmdir": DIST,
        "_rpmfilename": (name := f"{_PACKAGE}-{VERSION}-1.{platform.machine()}.rpm"),
        "owl_version": VERSION,
        "owl_tree": tree,
        "owl_libraries": "|".join(sorted(shipped)).replace("+", "[+]"),
    }
    defines = [f"--define={macro} {value}" for macro, value in macros.items()]
    run("rpmbuild", "--quiet", "-bb", *defines, INSTALLERS / "rpm/owl.spec")
    return DIST / name


def _build_deb(work: Path, tree: Path) -> Path:
    architecture = run("dpkg", "--print-architecture").strip()
    kib = run("du", "-sk", "--apparent-size", tree).split()[0]
    (tree / "DEBIAN").mkdir()
    control = filled(
        INSTALLERS / "deb/control",
        architecture=architecture,
        kib=kib,
        libraries=_needed_debian_packages(work, tree),
    )
    (tree / "DEBIAN/control").write_text(control, "utf-8")
    deb = DIST / f"{_PACKAGE}_{VERSION}_{architecture}.deb"
    run("dpkg-deb", "--root-owner-group", "-Zxz", "--build", tree, deb)
    return deb


def _needed_debian_packages(work: Path, tree: Path) -> str:
    (work / "debian").mkdir()
    (work / "debian/control").write_text(f"Source: {_PACKAGE}\n")  # dpkg-shlibdeps insists on one
    home = tree / _HOME
    binaries = [home / "owl", *_libraries_in(tree)]
    options = ["-O", "--warnings=0", "--ignore-missing-info", f"-l{home / '_internal'}"]
    return run("dpkg-shlibdeps", *options, *binaries, cwd=work).strip().partition("=")[2]
