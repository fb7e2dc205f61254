#!/bin/sh
# Runs in a new Debian root. Installs Wine, and builds git for Windows from Debian's source:
# conda-forge's MSYS2 git prints POSIX paths, unlike the one that Windows users have.
set -eu
install="apt-get -qq install -y --no-install-recommends"

sed -n 's/^deb /deb-src /p' /etc/apt/sources.list >/etc/apt/sources.list.d/source.list
apt-get -qq update
$install wine wine64 xvfb xauth fonts-dejavu-core libfreetype6 libfontconfig1
$install dpkg-dev make gcc-mingw-w64-x86-64-win32 libz-mingw-w64-dev

cd "$(mktemp -d)"
apt-get -qq source git
cd git-*/
mingw=x86_64-w64-mingw32
make -s -j"$(nproc)" git.exe uname_S=MINGW MSYSTEM=MINGW64 MINGW_PREFIX=/mingw64 \
    CC=$mingw-gcc AR=$mingw-ar RC="$mingw-windres -O coff" CFLAGS="-O0 -w" LDFLAGS=-static \
    NO_CURL=1 NO_OPENSSL=1 NO_EXPAT=1 NO_GETTEXT=1 NO_ICONV=1 USE_LIBPCRE=
install -D git.exe /opt/git/mingw64/bin/git.exe

# The hooks of Owl's guard need this beside the shell.
printf '%s\n' '#include <stdio.h>' '#include <fcntl.h>' 'int main(void) {' \
    'setmode(1, O_BINARY); for (int c; (c = getchar()) != EOF;) putchar(c); }' |
    $mingw-gcc -w -x c -o cat.exe -
install -D cat.exe /opt/git/usr/bin/cat.exe

# With only git's folder on the PATH, as in the installer's tests, hooks go to this and do nothing.
echo 'int main(void) { while (getchar() != EOF); }' |
    $mingw-gcc -include stdio.h -x c -o /opt/git/mingw64/bin/sh.exe -
