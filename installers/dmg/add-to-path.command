#!/bin/sh
# A double click opens this in Terminal.
set -eu

for app in /Applications/Owl.app "$HOME/Applications/Owl.app"; do
    if [ -x "$app/Contents/MacOS/owl" ]; then
        echo "This links /usr/local/bin/owl to $app, and may ask for your password."
        sudo mkdir -p /usr/local/bin
        sudo ln -sf "$app/Contents/MacOS/owl" /usr/local/bin/owl
        echo "The owl command now works in any terminal."
        exit
    fi
done
echo "Drag Owl to Applications first, and then open this again." >&2
exit 1
