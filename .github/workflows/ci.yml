name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test-and-package:
    name: ${{ matrix.os }}, Node ${{ matrix.node }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [24]
        include:
          - { os: ubuntu-latest, node: 20 }
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
          cache: npm

      # Ubuntu restricts the user namespaces on which both bubblewrap and Chromium build their sandboxes.
      - name: Allow sandboxes
        if: runner.os == 'Linux'
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0

      - run: npm ci --ignore-scripts
      - run: npm run lint
      - run: npm run typecheck
      - run: npm test
      - name: Install the packages and try them
        if: runner.os == 'Linux'
        run: xvfb-run -a npm run test:package

      # Each system packages for itself, since npm installs only its own Codex and SQLite.
      - name: Package
        if: ${{ !cancelled() && matrix.node == 24 }}
        run: npm run dist
        env:
          CSC_IDENTITY_AUTO_DISCOVERY: false
      - uses: actions/upload-artifact@v5
        if: ${{ !cancelled() && matrix.node == 24 }}
        with:
          name: roundtable-${{ runner.os }}-${{ runner.arch }}
          path: release/Roundtable-*
          if-no-files-found: error
          compression-level: 0
