# shellcheck shell=bash
# Makes the current folder an apt repository; run by internal/dist/scripts/repos.sh.
: "${packages:?}" "${url:?}"

mkdir -p pool/main/p/polder
cp "$packages"/*.deb pool/main/p/polder/
arches=$(for deb in "$packages"/*.deb; do dpkg-deb --field "$deb" Architecture; done | sort -u | xargs)
for arch in $arches; do
	index=dists/stable/main/binary-$arch/Packages
	mkdir -p "${index%/*}"
	apt-ftparchive --arch "$arch" packages pool >"$index"
	gzip -9nk "$index"
done

field=APT::FTPArchive::Release
release=$(apt-ftparchive -o $field::Origin=Polder -o $field::Label=Polder -o $field::Suite=stable \
	-o $field::Codename=stable -o $field::Components=main -o "$field::Architectures=$arches" release dists/stable)
sign --clearsign --output dists/stable/InRelease <<<"$release"

# Signed-By trusts the key for this repository alone.
cat >polder.sources <<EOF
Types: deb
URIs: $url/apt
Suites: stable
Components: main
Architectures: $arches
Signed-By: /etc/apt/keyrings/polder.asc
EOF

cat >apt.txt <<EOF
sudo curl -fsSLo /etc/apt/keyrings/polder.asc $url/polder.asc
sudo curl -fsSLo /etc/apt/sources.list.d/polder.sources $url/apt/polder.sources
sudo apt update
sudo apt install polder
EOF
