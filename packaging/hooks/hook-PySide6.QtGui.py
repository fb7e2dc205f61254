"""Takes only the plugins that Owl uses. The rest would bring QML, PDF, OpenGL and GTK along."""

from pathlib import Path

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

_PLUGINS = {
    *("qxcb", "qwayland", "qwindows", "qcocoa", "qoffscreen"),
    *("xdg-shell", "adwaita", "bradient", "qxdgdesktopportal"),
    *("composeplatforminputcontextplugin", "ibusplatforminputcontextplugin"),
    *("qsvg", "qsvgicon", "qjpeg", "qgif", "qwebp"),
}

hiddenimports, _plugins, _translations = add_qt6_dependencies(__file__)
binaries = [each for each in _plugins if Path(each[0]).stem.removeprefix("lib") in _PLUGINS]
