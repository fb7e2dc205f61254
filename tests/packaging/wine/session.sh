#!/bin/sh
# Runs Windows's Python with these arguments. It needs a display, and the checkout in /owl.
set -eu
python='Z:\owl\.tools\wine\python'
export WINEPREFIX=/var/tmp/wine WINEDEBUG=-all
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
export WINEPATH="$python;$python\\Library\\bin;Z:\\opt\\git\\bin"
# Linux's Python keeps its own compiled files in the checkout.
export PYTHONPYCACHEPREFIX='Z:\var\tmp\pycache'

[ -d $WINEPREFIX ] || wine winecfg -v win10 >/dev/null 2>&1
trap 'wineserver -k; wineserver -w' EXIT
cd /owl
wine "$python\\python.exe" "$@"
