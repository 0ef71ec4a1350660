# shellcheck shell=bash
# Prepares an Arch image, one part at a time: tools, browser, dependencies NAME...
add() { pacman -Syu --noconfirm --needed "$@"; }

case $1 in
tools)
	# The official image drops manual pages, and has no key with which to trust another.
	sed -i '/^NoExtract/d' /etc/pacman.conf
	pacman-key --init
	pacman-key --populate
	add bash-completion diffutils fish man-db procps-ng zsh
	;;
browser) add chromium ttf-dejavu ;;
dependencies) add "${@:2}" ;;
esac
rm -rf /var/cache/pacman/pkg/*
