#!/usr/bin/env bash
# Lints the packages in dist/ with Debian 13's linters, whatever this machine has.
set -euo pipefail
cd "$(dirname "$0")/.."
. containers/images.sh

base=$(containers/bootstrap.sh trixie "$host_arch")
image=$(layer "$base" linters.sh)
"$engine" run --rm --network none --security-opt label=disable \
	--volume "$PWD/dist:/dist:ro" --volume "$PWD/rpm:/rpm:ro" --volume "$PWD/containers/cell:/mnt:ro" \
	"$image" bash /mnt/linters.sh
