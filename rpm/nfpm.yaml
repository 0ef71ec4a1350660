# What is particular to the rpm, which serves Fedora and openSUSE: both use these names.
# internal/dist adds the version, the description, the changelog and the files.
depends:
  - fuse3
  - gocryptfs
recommends:
  - (chromium or google-chrome-stable or brave-browser)
  # One of them shows Polder's questions. Every desktop has one already.
  - (xdg-desktop-portal or zenity or kdialog)
rpm:
  group: Productivity/Networking/Web/Utilities
  buildhost: reproducible
  compression: zstd:19
