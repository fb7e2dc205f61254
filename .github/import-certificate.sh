#!/bin/sh
# Lets codesign use CERTIFICATE, a .p12 file in base64, on a macOS runner.
set -eu
keychain="$RUNNER_TEMP/signing.keychain-db"
password=$(uuidgen)
printf %s "$CERTIFICATE" | base64 --decode >"$RUNNER_TEMP/certificate.p12"
security create-keychain -p "$password" "$keychain"
security set-keychain-settings "$keychain" # with no options, it never locks itself
security unlock-keychain -p "$password" "$keychain"
security import "$RUNNER_TEMP/certificate.p12" -k "$keychain" -P "$CERTIFICATE_PASSWORD" -T /usr/bin/codesign
security set-key-partition-list -S apple-tool:,apple: -s -k "$password" "$keychain" >/dev/null
security list-keychains -d user -s "$keychain"
rm "$RUNNER_TEMP/certificate.p12"
