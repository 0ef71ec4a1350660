# shellcheck shell=bash
# Makes the current folder a pacman repository; run by internal/dist/scripts/repos.sh.
: "${packages:?}" "${url:?}" "${key:?}"

for package in "$packages"/*.pkg.tar.zst; do
	name=${package##*/}
	arch=${name##*-}
	arch=${arch%%.*}
	mkdir -p "$arch"
	cp "$package" "$arch/"
	sign --detach-sign "$arch/$name"
	repo-add --quiet "$arch/polder.db.tar.gz" "$arch/$name"
	# pacman asks for the short names, and a static host may not follow links.
	for index in "$arch"/polder.{db,files}; do
		rm "$index"
		mv "$index.tar.gz" "$index"
		sign --detach-sign "$index"
	done
done

cat >polder.conf <<EOF

[polder]
SigLevel = Required
Server = $url/arch/\$arch
EOF

cat >pacman.txt <<EOF
curl -fsSL $url/polder.asc | sudo pacman-key --add -
sudo pacman-key --lsign-key $key
curl -fsSL $url/arch/polder.conf | sudo tee -a /etc/pacman.conf
sudo pacman -Syu polder
EOF
