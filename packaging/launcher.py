"""Where both packaged programs begin: `owl`, and `owl-app`, which has no console."""

import os
import sys


def main() -> None:
    arguments = sys.argv[1:]
    if sys.platform == "win32":
        if arguments in (["--add-to-path"], ["--remove-from-path"]):  # from the installer
            from owl_desktop.system.windows.user_path import set_on_path

            set_on_path(os.path.dirname(sys.executable), arguments == ["--add-to-path"])
            return
        if arguments[:1] == ["--git-stand-in"]:
            from owl_desktop.system.windows import git_stand_in

            sys.exit(git_stand_in.main(*arguments[1:]))
    elif arguments == ["--warden"]:
        from owl_desktop.system.warden_process import supervisor

        supervisor.main()
    if sys.platform == "linux":
        _forget_the_bundle()
    else:
        _find_qt_plugins()
    is_windowed = os.path.basename(sys.executable).startswith("owl-app")
    if is_windowed and arguments in ([], ["app", "--hidden"]):
        _run_from_desktop()
    else:
        _run()


def _forget_the_bundle() -> None:
    """The loader has read the library path by now. A browser that Qt starts must not get it."""
    from owl_desktop.system.bundle import inherited

    env = inherited()
    os.environ.clear()
    os.environ.update(env)


def _find_qt_plugins() -> None:
    """PyInstaller's own hook for this loads Qt, which most commands and the warden never need."""
    qt = "PySide6" if sys.platform == "win32" else "PySide6/Qt"
    os.environ["QT_PLUGIN_PATH"] = os.path.join(vars(sys)["_MEIPASS"], qt, "plugins")


def _run() -> None:
    from owl_desktop import cli

    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # as in a program without a console on Windows
            setattr(sys, name, open(os.devnull, "r+", encoding="utf-8"))  # noqa: SIM115
    cli.main()


def _run_from_desktop() -> None:
    """Nobody reads this program's output, so a refusal to start is shown in a dialog."""
    import io
    from contextlib import redirect_stderr

    said = io.TextIOWrapper(io.BytesIO(), "utf-8", "replace")
    try:
        with redirect_stderr(said):
            _run()
    except SystemExit as ending:
        said.seek(0)
        if ending.code and (message := said.read().strip()):
            print(message, file=sys.stderr or said)
            _show(message)
        raise


def _show(message: str) -> None:
    from owl_desktop.app import has_display
    from owl_desktop.gui.last_words import show_last_words

    if has_display():
        show_last_words(message)


main()
