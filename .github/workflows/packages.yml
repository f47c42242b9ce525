name: Packages

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  CARGO_INCREMENTAL: "0"

jobs:
  native:
    name: ${{ matrix.platform }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x86_64, runner: ubuntu-24.04 }
          - { platform: linux-aarch64, runner: ubuntu-24.04-arm }
          - { platform: windows-x86_64, runner: windows-2022 }
          - { platform: macos-aarch64, runner: macos-15 }
    steps:
      - uses: actions/checkout@v4
      - name: Install the oldest Rust that facett supports
        run: rustup toolchain install 1.94 --profile minimal && rustup default 1.94
      - name: Test the core and the command
        run: cargo test --locked --package facett --package facett-cli
      - name: Build the packages
        run: cargo xtask package ${{ matrix.platform }}
      - name: Try the packages
        run: cargo xtask test-packages --only libraries,hash,install,dependent
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: dist/
          if-no-files-found: error

  # Debian, where the tests install Godot and the drivers themselves.
  engines:
    runs-on: ubuntu-24.04
    container: rust:1.94-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update -qq && apt-get install -y -qq python3-venv
      - name: Run the Rust, C and Godot tests
        run: cargo xtask test
      - name: Draw with the packages
        run: cargo xtask package && cargo xtask test-packages --only addon,samples

  addon:
    needs: [native, engines]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v4
      - name: Join each platform's library in one zip
        run: |
          for part in */facett-godot-*.zip; do unzip -qo "$part"; done
          zip -qr "$(basename "$part")" addons
      - uses: actions/upload-artifact@v4
        with:
          name: godot-addon
          path: facett-godot-*.zip
          if-no-files-found: error
