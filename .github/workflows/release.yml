# Publishes a tag such as v0.1.0. docs/releasing.md lists what the repository needs, and each step.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  POLICY_REPOSITORY: ${{ vars.POLICY_REPOSITORY }}
  IMAGE_REPOSITORY: ${{ vars.IMAGE_REPOSITORY }}

jobs:
  # First, since it stops at a wrong tag or variable within a minute.
  policy:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with: {persist-credentials: false}
      - run: scripts/python-tool python scripts/release/describe.py
      - uses: mamba-org/setup-micromamba@v2
        with: {init-shell: none}
      - run: scripts/with-toolchain scripts/release/build-policy
      - uses: actions/upload-artifact@v7
        with:
          name: policy
          path: dist/release

  test:
    needs: policy
    uses: ./.github/workflows/ci.yml

  binary:
    needs: policy
    strategy:
      matrix:
        include:
          - {runner: ubuntu-24.04, target: x86_64-unknown-linux-musl}
          - {runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl}
          - {runner: macos-15-intel, target: x86_64-apple-darwin}
          - {runner: macos-15, target: aarch64-apple-darwin}
          - {runner: windows-2025, target: x86_64-pc-windows-msvc}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with: {persist-credentials: false}
      - name: Get a C compiler for musl
        if: endsWith(matrix.target, '-musl')
        run: sudo apt-get update && sudo apt-get install --yes musl-tools
      - run: scripts/release/build-binary ${{ matrix.target }}
        env:
          CC_aarch64_unknown_linux_musl: musl-gcc
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist/release

  publish:
    needs: [test, binary]
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      actions: write # to start pages.yml
      contents: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          path: dist/release
          merge-multiple: true
      - uses: mamba-org/setup-micromamba@v2
        with: {init-shell: none}
      - name: Get buildah, and an emulator for the arm64 image
        run: sudo apt-get update && sudo apt-get install --yes buildah qemu-user-static
      - run: scripts/python-tool python scripts/release/pack.py
      - run: scripts/release/build-images bare tools
      - run: scripts/release/push-policy && scripts/release/push-images bare tools
        env:
          REGISTRY_USER: ${{ secrets.REGISTRY_USER }}
          REGISTRY_PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
      - run: scripts/release/push-artifacthub
      # Last, since all before it can be run again.
      - run: scripts/release/publish
        env:
          GH_TOKEN: ${{ github.token }}
