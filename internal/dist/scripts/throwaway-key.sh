#!/bin/sh
# usage: throwaway-key.sh COMMAND...
#
# Runs a command with a keyring of one new key, throwaway.invalid, then destroys it.
set -eu

GNUPGHOME=$(mktemp -d)
export GNUPGHOME
trap 'gpgconf --kill all; rm -rf "$GNUPGHOME"' EXIT
gpg --batch --quiet --passphrase '' --quick-generate-key 'Polder trial key <key@throwaway.invalid>' rsa3072 sign never
"$@"
