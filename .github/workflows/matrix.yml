name: Matrix

on:
  pull_request:
    paths: [Makefile, arch/**, containers/**, debian/**, internal/dist/**, rpm/**]
  # The distributions move even when Polder does not.
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:
  workflow_call:

permissions:
  contents: read

env:
  MAINTAINER: ${{ vars.MAINTAINER }}
  HOMEPAGE: ${{ vars.HOMEPAGE }}

jobs:
  list:
    runs-on: ubuntu-24.04
    outputs:
      cells: ${{ steps.list.outputs.cells }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - id: list
        run: |
          cells=$(awk '/^[^#]/ { print $1 }' containers/cells.txt | jq -Rnc '[inputs]')
          echo "cells=$cells" >>"$GITHUB_OUTPUT"

  cell:
    needs: list
    strategy:
      fail-fast: false
      matrix:
        cell: ${{ fromJSON(needs.list.outputs.cells) }}
    runs-on: ${{ endsWith(matrix.cell, '-arm64') && 'ubuntu-24.04-arm' || 'ubuntu-24.04' }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: Let Chromium make its sandbox
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: make matrix CELLS="$CELL"
        env:
          CELL: ${{ matrix.cell }}
          ENGINE: docker
          IMAGES: official
      - if: ${{ !cancelled() }}
        run: cat dist/matrix/report.md >>"$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: matrix-${{ matrix.cell }}
          path: dist/matrix
