# shellcheck shell=bash
# Turns a prepared Debian 13 image into the stand-in for Fedora, openSUSE and Arch.
#
# It gets the real dnf, zypper and pacman, and for each a "distribution" of empty
# packages with the names below. The programs behind those names are Debian's.
stubs=(fuse3 gocryptfs)

export DEBIAN_FRONTEND=noninteractive
apt-get -qq update
apt-get -qq --yes --no-install-recommends install createrepo-c dnf gnupg libarchive-tools makepkg pacman-package-manager rpm zstd zypper
apt-get clean

# What those distributions' base systems have, and Debian's has not.
mkdir -p /etc/yum.repos.d /etc/zypp/repos.d /etc/dnf/vars /etc/rpm /var/{lib,cache}/pacman
ln -sf bash /bin/sh
echo 13 >/etc/dnf/vars/releasever
echo '%_dbpath /var/lib/rpm' >/etc/rpm/macros
echo 'fpath+=(/usr/share/zsh/site-functions)' >>/etc/zsh/zshenv
rpm --initdb

distribution=/srv/distribution
mkdir -p $distribution/{rpm,arch} /tmp/stubs
cd /tmp/stubs || exit

# stub NAME DIRECTORY... makes a package, in both formats, that owns only those directories.
stub() {
	local name=$1 dir
	shift
	{
		printf '%s\n' "Name: $name" 'Version: 1' 'Release: 1' 'Summary: Stub' 'License: MIT' 'BuildArch: noarch' '%description' 'Stub.'
		echo %install
		for dir; do echo "mkdir -p %{buildroot}/$dir"; done
		echo %files
		for dir; do echo "%dir /$dir"; done
	} >stub.spec
	rpmbuild -bb --quiet --define "_topdir $PWD" --define "_rpmdir $distribution/rpm" stub.spec
	printf '%s\n' "pkgname = $name" 'pkgver = 1-1' 'arch = any' >.PKGINFO
	bsdtar --zstd --no-recursion -cf "$distribution/arch/$name-1-1-any.pkg.tar.zst" .PKGINFO -C / "$@"
}
for name in "${stubs[@]}"; do stub "$name"; done
# Otherwise these managers would take away the empty directories that dpkg's packages own.
shared=(usr/share/{applications,licenses,icons/hicolor/scalable/apps} usr/lib/systemd/user)
(cd / && mkdir -p "${shared[@]}")
stub filesystem "${shared[@]}"
createrepo_c --quiet $distribution/rpm
repo-add --quiet $distribution/arch/core.db.tar.gz $distribution/arch/*.zst
cd / && rm -r /tmp/stubs

printf '%s\n' '[distribution]' name=Stubs "baseurl=file://$distribution/rpm" gpgcheck=0 |
	tee /etc/yum.repos.d/distribution.repo >/etc/zypp/repos.d/distribution.repo
# The signature levels are those of Arch's own pacman.conf.
printf '%s\n' '[options]' 'Architecture = auto' 'SigLevel = Required DatabaseOptional' 'LocalFileSigLevel = Optional' \
	'[core]' 'SigLevel = Never' "Server = file://$distribution/arch" >/etc/pacman.conf
pacman-key --init
gpgconf --homedir /etc/pacman.d/gnupg --kill all

rpm --install $distribution/rpm/noarch/filesystem-*
pacman -Sy --noconfirm filesystem
