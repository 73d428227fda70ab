# Deploys a release's playground. release.yml starts it on the default branch, since Pages refuses a tag.
name: Playground

on:
  workflow_dispatch:
    inputs:
      tag:
        description: The release, such as v0.1.0
        required: true

permissions:
  contents: read

concurrency: pages

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          ref: refs/tags/${{ inputs.tag }}
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with: {init-shell: none}
      - run: scripts/with-toolchain make playground
      - uses: actions/upload-pages-artifact@v5
        with:
          path: dist/playground

  deploy:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
