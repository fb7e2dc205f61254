#!/bin/sh
# Runs Windows's Python with these arguments. It needs a display, and the checkout in /owl.
set -eu
python='Z:\owl\.tools\wine\python'
export WINEPREFIX=/var/tmp/wine WINEDEBUG=-all
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
export WINEPATH="$python;$python\\Library\\bin;Z:\\opt\\git\\usr\\bin;Z:\\opt\\git\\mingw64\\bin"
# Linux's Python keeps its own compiled files in the checkout.
export PYTHONPYCACHEPREFIX='Z:\var\tmp\pycache'

trap 'wineserver -k; wineserver -w' EXIT
cd /owl
if [ ! -d $WINEPREFIX ]; then
    wine winecfg -v win10 >/dev/null 2>&1
    wineserver -w
fi
# Microsoft's C library. Wine's never reads on from the end of a file that has grown since.
cp --remove-destination .tools/wine/python/ucrtbase.dll $WINEPREFIX/drive_c/windows/system32/
WINEDLLOVERRIDES="$WINEDLLOVERRIDES;ucrtbase=n,b"

wine "$python\\python.exe" "$@"
