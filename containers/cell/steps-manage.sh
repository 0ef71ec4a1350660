# shellcheck shell=bash disable=SC2154 # common.sh and the manager's file set the variables
# The steps that install, upgrade and remove.

# snapshot lists the file system, less the package managers' records and what users own.
snapshot() {
	local ignored=(/dev /proc /sys /run /tmp /mnt /home /root /srv/repo /var/{cache,log,tmp} /usr/lib/sysimage
		/var/lib/{apt,dpkg,rpm,dnf,zypp,pacman} /etc/pacman.d/gnupg) prune=() path
	for path in "${ignored[@]}"; do prune+=(-path "$path" -prune -o); done
	# Hooks of other packages rebuild their *.cache files.
	find / "${prune[@]}" \( -type d -o -name '*.cache' \) -printf '%p %y %m %u:%g\n' -o -printf '%p %y %m %u:%g %s %l\n' | LC_ALL=C sort
}

purge_and_compare() {
	purge
	! is_installed || fail "the package is still installed"
	forget_repository
	snapshot | diff /tmp/before - >/tmp/changes || fail "the file system differs: $(grep '^[<>]' /tmp/changes)"
}

expect_version() {
	local program said
	for program in polder polder-mcp; do
		said=$(as "$user" $program --version)
		[[ $said == "$program $1" ]] || fail "$program says '$said', not version $1"
	done
}

publish() { rm -rf /srv/repo && mkdir -p /srv && cp -r "/mnt/fixtures/$1" /srv/repo; }

# follow_instructions types the very lines that the repository publishes.
follow_instructions() {
	local line
	while read -r line; do
		echo "\$ $line"
		eval "${line//sudo /unattended }" </dev/null || return
	done <"/srv/repo/$instructions"
}

# expect_refusal WHAT REASON: the instructions must fail, and for that reason.
expect_refusal() {
	local status=0
	follow_instructions >/tmp/said 2>&1 || status=$?
	cat /tmp/said
	forget_repository
	if is_installed; then purge && fail "$1 was installed"; fi
	((status != 0)) || fail "$1 gave no error"
	grep -v '^\$ ' /tmp/said | grep -qiE "$2" || fail "$1 was refused, but for another reason"
}

step_install() {
	# shellcheck disable=SC2086 # a pattern
	install_file /mnt/packages/$pattern
	is_installed || fail "the package manager installed nothing"
}

step_remove() {
	needs_package
	purge_and_compare
}

step_tampered() {
	publish repo
	printf tampered | dd of="$(find /srv/repo -name "$pattern")" bs=1 seek=2000000 conv=notrunc status=none
	expect_refusal "an altered package" 'hash sum mismatch|checksum|digest|signature from .* is invalid'
	publish repo-forged
	expect_refusal "a repository signed by a stranger" 'is not signed|signature verification|signing key not found|key .* is unknown'
}

step_repository() {
	publish repo-older
	follow_instructions
	expect_version "$OLDER"
}

# Under emulation fusermount3 loses its set-user-ID bit, so only root can mount.
owner=$user
[[ -z ${EMULATED:-} ]] || owner=root

user_data() { as "$owner" sh -c 'find .config/polder Vaults -printf "%p %m %T@\n" -type f -exec sha256sum {} + | sort'; }

step_upgrade() {
	needs_package
	local note=Vaults/Polder/polder/uploads/note.txt
	as "$owner" sh -ec "umask 077; echo 'a password for this test' >passfile
		polder create --browser chromium --passfile passfile
		polder sites allow https://shop.example
		echo kept >$note
		polder close"
	user_data >/tmp/user-data

	publish repo
	upgrade
	expect_version "$VERSION"
	verify
	user_data | diff /tmp/user-data - || fail "the upgrade changed the profile or the vault"

	as "$owner" polder open --passfile passfile
	[[ $(as "$owner" cat $note) == kept ]] || fail "the vault lost a file"
	[[ $(as "$owner" polder sites list) == *https://shop.example* ]] || fail "the profile lost a site"
	as "$owner" polder close
	user_data >/tmp/user-data
}

step_purge() {
	needs_package
	purge_and_compare
	[[ -s /tmp/user-data ]] || skip "there was no profile or vault to keep"
	user_data | diff /tmp/user-data - || fail "the purge changed the profile or the vault"
}
