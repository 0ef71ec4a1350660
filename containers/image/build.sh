#!/bin/sh
# usage: build.sh        (through `make image`)
#
# Builds the image TAG (default localhost/polder) from the deb in dist/. It starts
# from BASE, else from Debian's image, or from mmdebstrap where no registry answers.
set -eu
cd "$(dirname "$0")/../.."

engine=containers/engine.sh
tag=${TAG:-localhost/polder}
arch=$(go env GOHOSTARCH)

set -- dist/polder_*_"$arch".deb
if [ $# != 1 ] || [ ! -f "$1" ]; then
	echo "build.sh: dist/ must hold one deb for $arch. Run: make packages" >&2
	exit 2
fi

base=${BASE:-docker.io/library/debian:trixie-slim}
if [ -z "${BASE:-}" ] && { [ "${IMAGES:-}" = local ] || ! timeout 300 $engine pull --quiet "$base" >&2; }; then
	base=$(containers/bootstrap.sh trixie "$arch")
fi

context=$(mktemp -d)
trap 'rm -rf "$context"' EXIT
install -m 644 "$1" "$context/polder.deb"
install -m 644 containers/image/Containerfile containers/image/openbox.xml containers/image/tint2rc "$context"
install -m 755 containers/image/entrypoint.sh containers/image/healthy.sh containers/image/desktop-password.sh "$context"

$engine build --network host --file "$context/Containerfile" --tag "$tag" --build-arg BASE="$base" \
	--build-arg PACKAGES_OF="$(date -u +%F)" --build-arg VERSION="$(dpkg-deb --field "$1" Version)" "$context"
echo "Built $tag. docs/hosted.md says how to run it."
