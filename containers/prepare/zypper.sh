# shellcheck shell=bash
# Prepares an openSUSE image, one part at a time: tools, browser, dependencies NAME...
add() { zypper --non-interactive install --no-recommends --force-resolution "$@"; }

case $1 in
tools)
	# The official images drop manual pages. The setting has moved between releases.
	grep -rls '^rpm.install.excludedocs' /etc/zypp /usr/etc/zypp | xargs -r sed -i '/^rpm.install.excludedocs/d' || true
	add bash-completion curl diffutils findutils fish gawk gzip man procps shadow util-linux zsh
	;;
browser) add chromium dejavu-fonts ;;
dependencies) add "${@:2}" ;;
esac
zypper clean --all
