// Package image tests the container image under podman or docker. It needs the
// build tag "image": run `make test-image`.
package image
