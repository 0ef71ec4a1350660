# shellcheck shell=bash
# The life cycle's verbs for apt. lifecycle.sh says what each must do.
export DEBIAN_FRONTEND=noninteractive
# shellcheck disable=SC2034 # read by the steps
pattern="*_$ARCH.deb" instructions=apt/apt.txt licence=/usr/share/doc/polder/copyright

go_offline() { rm -f /etc/apt/sources.list /etc/apt/sources.list.d/* && forget_repository; }
unattended() { if [[ $1 == apt ]]; then "$@" --yes; else "$@"; fi; }
install_file() { apt-get install --yes "$1"; }
is_installed() { dpkg --status polder >/dev/null 2>&1; }
listed_files() { dpkg --listfiles polder; }
# dpkg reports a difference, but exits with 0.
verify() { ! dpkg --verify polder | grep .; }
upgrade() { apt-get update && apt-get upgrade --yes; }
purge() { apt-get purge --yes polder; }
forget_repository() { rm -rf /etc/apt/keyrings/polder.asc /etc/apt/sources.list.d/polder.sources /var/lib/apt/lists/*; }
