# shellcheck shell=bash
# Makes the current folder a repository for dnf and zypper; run by internal/dist/scripts/repos.sh.
: "${packages:?}" "${url:?}" "${key:?}"

cp "$packages"/*.rpm .
rpmsign --addsign --define "_gpg_name $key" --define "__gpg $(command -v gpg)" --define '_gpg_digest_algo sha256' ./*.rpm >/dev/null
createrepo_c --quiet --no-database --general-compress-type gz .
sign --armor --detach-sign repodata/repomd.xml
cp ../polder.asc repodata/repomd.xml.key

# One file serves both: dnf ignores autorefresh.
cat >polder.repo <<EOF
[polder]
name=Polder
baseurl=$url/rpm
enabled=1
autorefresh=1
gpgcheck=1
repo_gpgcheck=1
gpgkey=$url/polder.asc
EOF

cat >dnf.txt <<EOF
sudo curl -fsSLo /etc/yum.repos.d/polder.repo $url/rpm/polder.repo
sudo dnf install polder
EOF

cat >zypper.txt <<EOF
sudo rpm --import $url/polder.asc
sudo zypper addrepo $url/rpm/polder.repo
sudo zypper install polder
EOF
