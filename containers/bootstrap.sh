#!/bin/sh
# usage: bootstrap.sh SUITE ARCH
#
# Makes a minimal Debian image with mmdebstrap, for machines that reach Debian's
# archive but no container registry, and prints its name. The engine's store is
# the cache: an image that is already there is not made again.
set -eu

suite=${1:?usage: bootstrap.sh SUITE ARCH} arch=${2:?usage: bootstrap.sh SUITE ARCH}
engine=$(dirname "$0")/engine.sh
image=localhost/polder-base:$suite-$arch

if ! "$engine" image inspect "$image" >/dev/null 2>&1; then
	echo "Making $image with mmdebstrap." >&2
	work=$(mktemp -d)
	trap 'rm -rf "$work"' EXIT
	mmdebstrap --variant=minbase --architectures="$arch" --dpkgopt=force-unsafe-io \
		--aptopt='Acquire::Languages "none"' "$suite" - >"$work/root.tar"
	# podman 4 has --arch where docker has --platform.
	if "$engine" import --help | grep -q -e --platform; then
		platform=--platform=linux/$arch
	else
		platform=--arch=$arch
	fi
	"$engine" import "$platform" --change 'ENV PATH=/usr/sbin:/usr/bin:/sbin:/bin' \
		"$work/root.tar" "$image" >&2
fi
echo "$image"
