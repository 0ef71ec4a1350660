#!/usr/bin/env bash
# usage: KEY=FINGERPRINT [REPO_URL=ADDRESS] repos.sh PACKAGES OUT
#
# Makes OUT a static folder with signed apt, rpm and pacman repositories of the
# packages in PACKAGES, which stay as they are. Each format's repo.sh does its part.
set -euo pipefail
umask 022

die() {
	echo "repos.sh: $*" >&2
	exit 1
}

(($# == 2)) || die "usage: KEY=FINGERPRINT [REPO_URL=ADDRESS] repos.sh PACKAGES OUT"
root=$(realpath "$(dirname "$0")/../../..")
packages=$(realpath "$1") out=$(realpath -m "$2")
url=${REPO_URL:-file://$out}
url=${url%/}

[[ -n ${KEY:-} ]] || die "no signing key. Name one of \`gpg --list-secret-keys\` with KEY=FINGERPRINT, or try with KEY=throwaway."
# The address goes into lines that people paste into a shell.
[[ $url =~ ^(https?|file)://[A-Za-z0-9._~:/+@-]+$ ]] || die "'$url' is not a plain https, http or file address. Set REPO_URL."
[[ ! -e $out || -e $out/polder.asc || -z $(ls -A "$out") ]] || die "$out holds something else than these repositories. Name another folder."
(cd "$packages" && sha256sum --check --quiet SHA256SUMS) || die "$packages does not match its SHA256SUMS. Run: make packages"

mkdir -p "$(dirname "$out")"
work=$(mktemp -d "$out.XXXXXX")
trap 'rm -rf "$work"' EXIT

if [[ $KEY == throwaway ]]; then
	echo "Signing with a key that is destroyed afterwards: do not publish $out." >&2
	KEY=throwaway.invalid "$(dirname "$0")/throwaway-key.sh" "$0" "$@"
	exit
fi
mapfile -t keys < <(gpg --with-colons --list-secret-keys -- "$KEY" | awk -F: '$1 == "sec" { getline; print $10 }')
((${#keys[@]} == 1)) || die "KEY=$KEY matches ${#keys[@]} secret keys. Give one fingerprint from: gpg --list-secret-keys"
key=${keys[0]}

sign() { gpg --yes --local-user "$key" --digest-algo SHA256 "$@"; }
export -f sign
export packages url key

cd "$work"
gpg --armor --export-options export-minimal --export "$key" >polder.asc
cp "$packages/SHA256SUMS" .
sign --armor --detach-sign SHA256SUMS
rm SHA256SUMS
for part in debian:apt rpm:rpm arch:arch; do
	mkdir "${part#*:}"
	(cd "${part#*:}" && bash -euo pipefail "$root/${part%:*}/repo.sh")
done

section() { printf '\n## %s\n\n' "$1" && sed 's/^/    /' "$2"; }
{
	printf '# Installing Polder\n\nThese repositories are signed by the key %s.\n' "$key"
	section 'Debian and Ubuntu' apt/apt.txt
	section Fedora rpm/dnf.txt
	section openSUSE rpm/zypper.txt
	section Arch arch/pacman.txt
} >README.md

mv SHA256SUMS.asc "$packages/"
chmod 755 .
rm -rf "$out"
cp -a "$work" "$out"
echo "Publish $out at $url. Its README.md has the lines that users type."
