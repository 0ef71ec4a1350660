# shellcheck shell=bash
# Prepares a Fedora image, one part at a time: tools, browser, dependencies NAME...
add() { dnf --assumeyes --setopt=install_weak_deps=False install "$@"; }

case $1 in
tools)
	# The official image drops manual pages, and every language but English.
	grep -rl nodocs /etc/dnf /usr/share/dnf5 2>/dev/null | xargs -r sed -i '/^tsflags=.*nodocs/d' || true
	rm -f /etc/rpm/macros.image-language-conf
	add bash-completion diffutils findutils fish gawk man-db procps-ng shadow-utils util-linux zsh
	;;
browser) add chromium dejavu-sans-fonts ;;
dependencies) add "${@:2}" ;;
esac
dnf clean all
