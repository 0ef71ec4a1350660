# What is particular to pacman's package. internal/dist adds the version, the description,
# the changelog and the files.
depends:
  - fuse3
  - gocryptfs
# These become optdepends.
suggests:
  - "chromium: the browser, unless you have Chrome or Brave"
  - "xdg-desktop-portal: questions on the desktop"
  - "zenity: questions where there is no portal"
  - "kdialog: questions where there is no portal"
