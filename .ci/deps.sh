#!/bin/sh
# usage: deps.sh GROUP...
#
# Installs what is missing from those groups of packages.txt, and says so first.
set -eu

table=$(dirname "$0")/packages.txt

present() {
	name=$1
	shift
	for command; do
		if command -v "$command" >/dev/null; then return; fi
	done
	[ "$(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null)" = installed ]
}

missing=
for group; do
	rows=$(grep "^$group " "$table") || {
		echo "deps.sh: $table has no group '$group'" >&2
		exit 2
	}
	while read -r _ package commands; do
		case "$missing " in *" $package "*) continue ;; esac
		# shellcheck disable=SC2086 # a list of commands
		present "$package" $commands || missing="$missing $package"
	done <<EOF
$rows
EOF
done
[ -n "$missing" ] || exit 0

if ! command -v apt-get >/dev/null; then
	echo "This is not Debian, so nothing is installed. If a step fails, it needs your system's equal of:$missing" >&2
	exit 0
fi
case "$missing " in *" chromium "*)
	if grep -qs '^ID=ubuntu' /etc/os-release; then
		echo "Ubuntu's Chromium is a snap, which cannot use a vault. Install Chrome or Brave, then run this again." >&2
		exit 1
	fi
	;;
esac

sudo=
if [ "$(id -u)" != 0 ]; then
	sudo=$(command -v sudo) || {
		echo "Some packages are missing and there is no sudo. As root, run: apt-get install$missing" >&2
		exit 1
	}
fi

echo "Installing with ${sudo:+sudo }apt-get:$missing" >&2
apt() { $sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600 "$@" >&2; }
# One unreachable third-party source should not stop an install from Debian's.
apt update || echo "Some package lists could not be refreshed; going on with the others." >&2
# shellcheck disable=SC2086 # a list of names
apt install -y --no-install-recommends $missing
