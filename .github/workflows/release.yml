# Publishes a tag such as v0.1.0: the modules, the binaries and the playground.
#
# The repository needs the variable POLICY_REPOSITORY (HOST/PATH, without a tag), the secrets
# REGISTRY_USER and REGISTRY_PASSWORD, and Pages set to deploy from Actions.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  PLACEHOLDER: registry.example.com/policies/kubeverdict
  POLICY_REPOSITORY: ${{ vars.POLICY_REPOSITORY }}

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Check the tag and the variable
        run: |
          grep --quiet --line-regexp "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
          test -n "$POLICY_REPOSITORY"
      - run: .ci/run

  module:
    needs: test
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: sed -i "s|$PLACEHOLDER|$POLICY_REPOSITORY|" metadata.yml policy.yaml artifacthub-pkg.yml
      - run: make policy
      - uses: oras-project/setup-oras@v1
      - name: Push both modules
        env:
          REGISTRY_USER: ${{ secrets.REGISTRY_USER }}
          REGISTRY_PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
        working-directory: dist
        run: |
          oras login --username "$REGISTRY_USER" --password-stdin "${POLICY_REPOSITORY%%/*}" <<<"$REGISTRY_PASSWORD"
          echo '{}' >config.json
          for flavour in "" -crds; do
            oras push --config config.json:application/vnd.wasm.config.v1+json \
              "$POLICY_REPOSITORY:$GITHUB_REF_NAME$flavour" \
              "kubeverdict$flavour.wasm:application/vnd.wasm.content.layer.v1+wasm"
          done
      - run: cp policy.yaml artifacthub-pkg.yml dist/
      - uses: actions/upload-artifact@v4
        with:
          name: asset-module
          path: |
            dist/*.wasm
            dist/*.y*ml

  binary:
    needs: test
    strategy:
      matrix:
        include:
          - {runner: ubuntu-latest, target: x86_64-unknown-linux-musl}
          - {runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl}
          - {runner: macos-latest, target: aarch64-apple-darwin}
          - {runner: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe}
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      BINARY: kubeverdict${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v4
      - name: Get a C compiler for the allocator
        if: endsWith(matrix.target, '-musl')
        run: |
          sudo apt-get update
          sudo apt-get install --yes musl-tools
      - run: |
          rustup target add "$TARGET"
          cargo build --locked --release --target "$TARGET"
          cp "target/$TARGET/release/$BINARY" .
          tar -czf "kubeverdict-$TARGET.tar.gz" "$BINARY" LICENSE
      - uses: actions/upload-artifact@v4
        with:
          name: asset-${{ matrix.target }}
          path: kubeverdict-*.tar.gz

  release:
    needs: [module, binary]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: asset-*
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum -- * >../SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./* ../SHA256SUMS

  playground:
    needs: release
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write
      pages: write
    environment: github-pages
    steps:
      - uses: actions/checkout@v4
      - run: make playground
      - uses: actions/upload-pages-artifact@v3
        with:
          path: dist/playground
      - uses: actions/deploy-pages@v4
