#!/bin/sh
# usage: polder-desktop-password [--renew]
#
# Prints the password of the desktop's page, which is kept in the vault.
set -eu
umask 077

vault=$HOME/vault
dir=$vault/desktop
if [ $# -gt 1 ] || [ "${1:---renew}" != --renew ]; then
	echo "usage: polder-desktop-password [--renew]" >&2
	exit 2
fi
if ! mountpoint -q "$vault"; then
	echo "polder-desktop-password: the vault is not open. The container's log says why." >&2
	exit 1
fi

if [ $# = 1 ] || [ ! -s "$dir/password" ] || [ ! -s "$dir/vncpasswd" ]; then
	mkdir -p "$dir"
	# VNC takes eight characters at most. TigerVNC slows down whoever guesses.
	head -c 6 /dev/urandom | basenc --base64url >"$dir/password"
	tigervncpasswd -f <"$dir/password" >"$dir/vncpasswd"
fi
cat "$dir/password"
