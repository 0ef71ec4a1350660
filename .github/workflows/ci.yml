name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    # The tests want Debian's Chromium, FUSE, and containers of their own.
    container:
      image: golang:1.26-bookworm
      options: --privileged --init --shm-size 1g --volume /var/lib/containers
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - run: git config --global --add safe.directory '*'
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/go-build
            ~/.cache/polder
            /go/pkg/mod
          key: go-${{ hashFiles('go.sum', '.ci/tool.sh') }}
      - run: .ci/run
