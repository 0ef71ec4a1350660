# What is particular to the deb. internal/dist adds the version, the description and the files.
section: web
priority: optional
depends:
  - fuse3
  - gocryptfs
# One of them shows Polder's questions. Every desktop has one already.
recommends:
  - xdg-desktop-portal | zenity | kdialog
# Not recommended: on Ubuntu that would bring in the snap, which cannot use a vault.
suggests:
  - chromium | google-chrome-stable | brave-browser
deb:
  # Debian's archive does not take zstd.
  compression: xz
