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
mkdir -p /etc/yum.repos.d /etc/zypp/repos.d /etc/dnf/vars /etc/rpm /var/{lib,cache}/pacman /usr/share/{applications,licenses}
echo 13 >/etc/dnf/vars/releasever
echo '%_dbpath /var/lib/rpm' >/etc/rpm/macros
echo 'fpath+=(/usr/share/zsh/site-functions)' >>/etc/zsh/zshenv
rpm --initdb

distribution=/srv/distribution
mkdir -p $distribution/{rpm,arch} /tmp/stubs
cd /tmp/stubs || exit
for stub in "${stubs[@]}"; do
	printf '%s\n' "Name: $stub" 'Version: 1' 'Release: 1' 'Summary: Stub' 'License: MIT' 'BuildArch: noarch' \
		'%description' 'Stub.' '%files' >stub.spec
	rpmbuild -bb --quiet --define "_topdir $PWD" --define "_rpmdir $distribution/rpm" stub.spec
	printf '%s\n' "pkgname = $stub" 'pkgver = 1-1' 'arch = any' >.PKGINFO
	bsdtar --zstd -cf "$distribution/arch/$stub-1-1-any.pkg.tar.zst" .PKGINFO
done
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
