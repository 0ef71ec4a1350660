#!/usr/bin/env bash
# usage: matrix.sh [CELL...]        (through `make matrix CELLS=...`)
#
# Takes the packages in dist/ through the life cycle in each cell of cells.txt, then
# checks that it catches packages broken on purpose. Writes dist/matrix/report.md.
#
# IMAGES=any (default) prefers official images, local never pulls, official insists.
set -euo pipefail
cd "$(dirname "$0")/.."
. containers/images.sh
. containers/fixtures.sh

steps=(install files manual completion handshake demo sandbox remove tampered repository upgrade purge)
out=dist/matrix
read -r version epoch < <(sh internal/version/describe.sh)
export SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-$epoch}
# A prerelease of this very version is the hardest case for sorting.
older=${version%%[-+]*}-alpha0+older

usage() { echo "matrix.sh: $*" >&2 && exit 2; }
[[ ${IMAGES:-any} =~ ^(any|local|official)$ ]] || usage "IMAGES must be any, local or official"
[[ -e dist/polder-$version-amd64.cdx.json && -e dist/polder-$version-arm64.cdx.json ]] || usage "dist/ lacks this version's packages. Run: make packages"
table=$(grep '^[^#]' containers/cells.txt)
if (($#)); then
	all=$table table=
	for cell; do
		table+=$(awk -v cell="$cell" '$1 == cell' <<<"$all" | grep .)$'\n' ||
			usage "no cell is called '$cell'. There are: $(cut -d' ' -f1 <<<"$all" | xargs)"
	done
	table=${table%$'\n'}
fi

record() { printf '%s\t%s\t%s\t%s\t%s\n' "$cell" "$kind" "$@" >>$out/results.tsv; }
record_all() { for step in "${steps[@]}"; do record "$step" "$@"; done; }

# life_cycle PACKAGES LOG STEP... prints a result for every step, even if the container dies.
life_cycle() {
	local packages=$1 log=$2 results step
	shift 2
	# gocryptfs needs the device and the capability, and Chromium's sandbox the capability.
	# The outer shell stays, to reap orphans.
	# shellcheck disable=SC2016
	results=$("$engine" run --rm --network none --device /dev/fuse --cap-add SYS_ADMIN --shm-size 1g \
		--security-opt apparmor=unconfined --security-opt label=disable \
		--env ARCH="$arch" --env VERSION="$version" --env OLDER="$older" --env EMULATED="$emulated" \
		--volume "$PWD/containers/cell:/mnt/cell:ro" --volume "$PWD/man:/mnt/man:ro" \
		--volume "$packages:/mnt/packages:ro" --volume "$fixtures:/mnt/fixtures:ro" \
		"$image" bash -c 'timeout 1800 bash /mnt/cell/lifecycle.sh "$@" & wait $!' init "$manager" "$@" 2>"$log") || true
	for step; do
		grep "^$step"$'\t' <<<"$results" || printf '%s\tfailed\tthe container ended early: see %s\n' "$step" "$log"
	done
}

try_broken() {
	local row fault catcher words packages verdict
	for row in "${faults[@]}"; do
		read -r fault catcher words <<<"$row"
		packages=$(make_broken "$fault")
		verdict=$(life_cycle "$packages" "$out/$cell.$fault.log" install "$catcher" | tail -n 1)
		if [[ $verdict == "$catcher"$'\t'failed$'\t'*"$words"* ]]; then
			record "broken:$fault" passed "$catcher: ${verdict##*$'\t'}"
		else
			record "broken:$fault" failed "$(tr '\t' ' ' <<<"$verdict")"
		fi
	done
}

run_cell() {
	local found status=0 step result why
	kind=none emulated=
	[[ $arch == "$host_arch" ]] || emulated=yes
	if ! emulate "$arch" 2>"$out/$cell.image.log"; then
		record_all "not run" "this machine cannot emulate $arch: see $out/$cell.image.log"
		return
	fi
	found=$(cell_image "$manager" "$arch" "$official" "$otherwise" 2>>"$out/$cell.image.log") || status=$?
	if ((status == 77)); then
		record_all "not run" "$official was not pulled, and a stand-in would only repeat another $manager cell"
		return
	elif ((status != 0)); then
		tail -n 20 "$out/$cell.image.log" >&2
		record_all failed "its image could not be made: see $out/$cell.image.log"
		return
	fi
	read -r image kind <<<"$found"
	kind+=${emulated:+, emulated}
	while IFS=$'\t' read -r step result why; do
		record "$step" "$result" "$why"
	done < <(life_cycle "$fixtures/current" "$out/$cell.log" "${steps[@]}")

	if [[ $arch == amd64 && -z $emulated && $tried != *" $manager "* ]]; then
		tried+="$manager "
		try_broken
	fi
}

rm -rf $out
mkdir -p $out
echo "==> Building version $older and the repositories"
make_fixtures "$(awk '{ print $3 }' <<<"$table" | sort -u | xargs)"

tried=' '
mapfile -t rows <<<"$table"
for row in "${rows[@]}"; do
	read -r cell manager arch official otherwise <<<"$row"
	start=$SECONDS
	printf '==> %s: ' "$cell"
	run_cell
	echo "$kind, $((SECONDS - start)) s"
done

echo
awk -v steps="${steps[*]}" -v version="$version" -f containers/report.awk $out/results.tsv | tee $out/report.md
! grep -q $'\tfailed\t' $out/results.tsv && grep -q $'\tpassed\t' $out/results.tsv
