name: Release

# docs/packaging.md lists the variables and the secret that this needs.
on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

env:
  MAINTAINER: ${{ vars.MAINTAINER }}
  HOMEPAGE: ${{ vars.HOMEPAGE }}

jobs:
  ci:
    uses: ./.github/workflows/ci.yml

  matrix:
    uses: ./.github/workflows/matrix.yml

  release:
    needs: [ci, matrix]
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.ref }}
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache: false
      - name: Check that the tag names this version
        run: |
          read -r version _ < <(sh internal/version/describe.sh)
          test "$GITHUB_REF_NAME" = "v$version"
      - name: Import the signing key
        run: gpg --batch --import <<<"$SIGNING_KEY"
        env:
          SIGNING_KEY: ${{ secrets.SIGNING_KEY }}
      - run: make repos
        env:
          KEY: ${{ vars.SIGNING_KEY_FINGERPRINT }}
          REPO_URL: ${{ vars.REPO_URL }}
      - run: make source
      - name: Publish the release
        run: |
          prerelease=false
          if [[ $GITHUB_REF_NAME == *-* ]]; then prerelease=true; fi
          dpkg-parsechangelog --show-field Changes | sed '1,3d; s/^\.$//; s/^  //' >notes.md
          gh release create "$GITHUB_REF_NAME" --verify-tag --prerelease="$prerelease" --notes-file notes.md \
            dist/polder[-_]* dist/SHA256SUMS dist/SHA256SUMS.asc dist/repo/polder.asc
        env:
          GH_TOKEN: ${{ github.token }}
      - uses: actions/upload-pages-artifact@v4
        with:
          path: dist/repo

  repositories:
    needs: release
    # A prerelease must not reach those who follow the repositories.
    if: ${{ !contains(github.ref_name, '-') }}
    runs-on: ubuntu-24.04
    environment: github-pages
    permissions:
      id-token: write
      pages: write
    steps:
      - uses: actions/deploy-pages@v4
