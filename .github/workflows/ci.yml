# This workflow passes actionlint, but it has not run on GitHub yet.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  # Every check, as .ci/run does it: with the browser-driven editor tests, Python, Neovim and other versions of Node.
  all-checks:
    runs-on: ubuntu-latest
    container:
      image: node:20-bookworm
      options: --init --shm-size 2g
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - uses: mamba-org/setup-micromamba@v2
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
      - if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: screenshots
          path: test-results
          if-no-files-found: ignore

  # What can differ between systems: the core, the command, the language server, and the extension in desktop VS Code.
  desktop:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 22
          cache: npm
      - run: npm run build
      - run: npm run test:unit
      - run: node dist/html-contract.cjs test fixtures
      - run: npx vitest run test/server/stdio
      # These runners have no code-server, so the suite downloads VS Code through @vscode/test-electron.
      - if: runner.os == 'Linux'
        run: xvfb-run -a npx vitest run test/editor/host.test.ts
      - if: runner.os != 'Linux'
        run: npx vitest run test/editor/host.test.ts

  package:
    needs: [all-checks, desktop]
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 22
          cache: npm
      - run: npm run package -- --repository "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - run: npm pack
      - uses: actions/upload-artifact@v7
        with:
          name: packages
          path: |
            *.vsix
            *.tgz
