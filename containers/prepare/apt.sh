# shellcheck shell=bash
# Prepares a Debian or Ubuntu image, one part at a time: tools, browser, dependencies LIST.
export DEBIAN_FRONTEND=noninteractive
apt() { apt-get -qq --yes --no-install-recommends -o Dpkg::Options::=--force-unsafe-io "$@"; }

apt update
case $1 in
tools)
	# The official images drop manual pages, and Ubuntu's replace man with a notice.
	grep -ls path-exclude /etc/dpkg/dpkg.cfg.d/* | xargs -r rm || true
	if [[ -n $(dpkg-divert --list /usr/bin/man) ]]; then
		rm -f /usr/bin/man
		dpkg-divert --remove --rename /usr/bin/man
	fi
	debconf-set-selections <<<'man-db man-db/auto-update boolean false'
	apt install bash-completion ca-certificates curl fish man-db procps zsh
	;;
browser)
	if grep -q '^ID=ubuntu' /etc/os-release; then
		curl -fsSLo /tmp/chrome.deb https://dl.google.com/linux/direct/google-chrome-stable_current_amd64.deb
		apt install /tmp/chrome.deb fonts-dejavu-core
		rm /tmp/chrome.deb
	else
		apt install chromium chromium-sandbox fonts-dejavu-core
	fi
	;;
dependencies) apt satisfy "${@:2}" ;;
esac
apt clean
