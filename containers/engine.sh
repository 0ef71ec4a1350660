#!/bin/sh
# Runs the container engine with the given arguments: $ENGINE, else podman, else docker.
set -eu

engine=${ENGINE:-}
if [ -z "$engine" ]; then
	for engine in podman docker ''; do
		if command -v "$engine" >/dev/null; then break; fi
	done
fi
if [ -z "$engine" ]; then
	echo "Neither podman nor docker is installed. Install one, or run: .ci/deps.sh containers" >&2
	exit 127
fi

# Without systemd (a CI sandbox, a container) podman's defaults ask for a journal,
# cgroups and limits that are not there.
if [ "${engine##*/}" = podman ] && [ ! -d /run/systemd/system ]; then
	export CONTAINERS_CONF="${CONTAINERS_CONF:-$(cd "$(dirname "$0")" && pwd)/no-systemd.conf}"
fi
exec "$engine" "$@"
