name: Build

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [20, 24]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - run: npm ci
      - run: npm run lint
      - run: npm run typecheck
      - run: npm test

  # Linux runs the same file in its desktop suite. The test downloads the Electron that users get.
  app:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - run: npx vitest run --project desktop test/desktop/every-system.test.ts

  linux-suites:
    strategy:
      fail-fast: false
      matrix:
        suite: [services, desktop]
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - run: sudo scripts/install-test-packages
      - name: Let an ordinary user make namespaces, as the virtual desktop and some tests do
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm ci
      - id: programs
        uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: programs
          create-args: -c conda-forge ntfy zellij
      - run: echo "$PROGRAMS/bin" >> "$GITHUB_PATH"
        env:
          PROGRAMS: ${{ steps.programs.outputs.environment-path }}
      - if: matrix.suite == 'services'
        run: npm run test:services
      - if: matrix.suite == 'desktop'
        run: scripts/virtual-desktop npm run test:desktop

  installers:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, targets: --linux --x64 }
          - { os: macos-latest, targets: --mac --arm64 --x64 }
          - { os: windows-latest, targets: --win --x64 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        # PowerShell would swallow the `--` and split the option at its dot.
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - run: npm run package -- ${{ matrix.targets }} "-c.extraMetadata.homepage=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
        env:
          # A pull request's build is otherwise left unsigned. The signature is ad hoc, and uses no secret.
          CSC_FOR_PULL_REQUEST: 'true'
      - uses: actions/upload-artifact@v4
        with:
          name: beckon-${{ runner.os }}
          if-no-files-found: error
          path: |
            release/*.AppImage
            release/*.deb
            release/*.dmg
            release/*.exe
