#!/usr/bin/env bash
# Lints the packages in dist/ with Debian 13's linters, whatever this machine has.
set -euo pipefail
cd "$(dirname "$0")/.."
. containers/images.sh

base=$(containers/bootstrap.sh trixie "$host_arch")
image=$(layer "$base" linters.sh)
"$engine" run --rm --interactive --network none --security-opt label=disable \
	--volume "$PWD/dist:/dist:ro" --volume "$PWD/rpm:/rpm:ro" "$image" bash -eux <<'EOF'
lintian --allow-root --pedantic --display-info --fail-on error,warning,info,pedantic /dist/*.deb
rpmlint --strict --config /rpm/rpmlint.toml /dist/*.rpm

dpkg-deb --extract /dist/*_"$(dpkg --print-architecture)".deb /tmp/polder
cp -r /tmp/polder/usr /
# Both exit with 0 on a warning.
test -z "$(desktop-file-validate /usr/share/applications/polder.desktop 2>&1 | tee /dev/stderr)"
test -z "$(XDG_RUNTIME_DIR=/tmp systemd-analyze --user --man=no verify /usr/lib/systemd/user/polder-mcp.service 2>&1 | tee /dev/stderr)"
EOF
