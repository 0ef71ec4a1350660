# shellcheck shell=bash disable=SC2154 # matrix.sh sets the variables
# Makes what the life cycle installs besides dist/. Sourced from the top of the tree.

fixtures=$PWD/.cache/matrix

# make_fixtures builds an older version, and three repositories: of that version,
# of this one, and of this one signed by a stranger but offering the true key.
make_fixtures() {
	local scripts=internal/dist/scripts
	rm -rf "$fixtures"
	make --silent packages VERSION="$older" ARCHES="$1" out="$fixtures/older" programs=.cache/bin-older >/dev/null
	# Building repositories adds a signature beside the packages, so work on a copy.
	mkdir "$fixtures/current"
	cp dist/polder[-_]* dist/SHA256SUMS "$fixtures/current"
	(
		export KEY=throwaway.invalid REPO_URL=file:///srv/repo
		# shellcheck disable=SC2016 # the inner shell expands these
		$scripts/throwaway-key.sh sh -ec '"$1" "$2/older" "$2/repo-older"; "$1" "$2/current" "$2/repo"' sh $scripts/repos.sh "$fixtures"
		$scripts/throwaway-key.sh $scripts/repos.sh "$fixtures/current" "$fixtures/repo-forged"
	) >"$fixtures/repos.log" 2>&1 || { cat "$fixtures/repos.log" >&2 && return 1; }
	cp "$fixtures"/{repo,repo-forged}/polder.asc
	cp "$fixtures"/{repo,repo-forged}/arch/pacman.txt
}

# Each fault, the step that must catch it, and the words with which it must.
# shellcheck disable=SC2034 # read by matrix.sh
faults=(
	'leftover-file      remove  /etc/polder-leftover'
	'missing-man-page   manual  man does not find polder.1'
	'wrong-architecture files   another architecture'
)

# make_broken FAULT packages a doctored copy of the tree for amd64, and prints where.
make_broken() {
	local tree=$fixtures/tree-$1 out=$fixtures/broken-$1 arch=amd64
	[[ ! -d $out ]] || { echo "$out" && return; }
	mkdir "$tree"
	cp -r --parents LICENSE go.mod go.sum debian rpm arch man internal/dist/share internal/operator/cli/completion "$tree"
	sed -i 's/compression: .*/compression: zstd:1/' "$tree"/*/nfpm.yaml # for speed
	case $1 in
	leftover-file)
		printf '#!/bin/sh\ntouch /etc/polder-leftover\n' >"$tree/postinstall"
		printf 'scripts:\n  postinstall: %s\n' "$tree/postinstall" | tee -a "$tree"/*/nfpm.yaml >/dev/null
		;;
	missing-man-page) rm "$tree/man/polder.1" ;;
	wrong-architecture)
		# Under its true label every package manager would refuse it. Under a false one, none does.
		arch=arm64
		sed -i 's/^deb:/&\n  arch: amd64/; s/^rpm:/&\n  arch: x86_64/' "$tree"/{debian,rpm}/nfpm.yaml
		printf 'archlinux:\n  arch: x86_64\n' >>"$tree/arch/nfpm.yaml"
		;;
	esac
	.cache/polder-dist packages --root "$tree" --version "$version" --out "$out" ".cache/bin/$arch" >/dev/null && echo "$out"
}
