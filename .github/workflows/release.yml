# Builds the binaries for a tag such as v0.1.0, and drafts a release with them.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  packages:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - name: The tag is the crates' version
        run: grep -qxF "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - name: Allow the user namespaces that Chromium's sandbox needs
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: scripts/packages

  build:
    strategy:
      matrix:
        include:
          # A binary needs a C library as new as the one that it was built with.
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu, container: "rust:1-bullseye" }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, container: "rust:1-bullseye" }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: macos-15, target: x86_64-apple-darwin }
          # With the C runtime inside, it needs no redistributable.
          - { runner: windows-2022, target: x86_64-pc-windows-msvc, flags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --target "$TARGET"
      - run: cargo +stable build --locked --release --package webhelm --target "$TARGET"
      - name: Pack it with its manual
        run: |
          name=webhelm-$GITHUB_REF_NAME-$TARGET
          mkdir -p "$name" dist
          cp -R README.md LICENSE docs "$name"
          if [ "$RUNNER_OS" = Windows ]; then
            cp "target/$TARGET/release/webhelm.exe" "$name" && 7z a "dist/$name.zip" "$name"
          else
            cp "target/$TARGET/release/webhelm" "$name" && tar -czf "dist/$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  draft:
    needs: [packages, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum webhelm-* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes webhelm-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
