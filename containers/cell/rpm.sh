# shellcheck shell=bash
# The verbs that dnf and zypper share.
# shellcheck disable=SC2034 # read by the steps
pattern="*.$(uname -m).rpm" licence=/usr/share/licenses/polder/THIRD-PARTY

is_installed() { rpm --query --quiet polder; }
listed_files() { rpm --query --list polder; }
verify() { rpm --verify polder; }
forget_key() {
	rpm --query gpg-pubkey --queryformat '%{NAME}-%{VERSION}-%{RELEASE} %{SUMMARY}\n' |
		awk '/Polder/ { print $1 }' | xargs -r rpm --erase || true
}
