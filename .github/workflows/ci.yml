name: Test and package

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    # The packages run on this release's glibc and later. The tests make namespaces and mounts.
    container:
      image: python:3.11-bookworm
      options: --privileged --init
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: git config --system --add safe.directory '*'
      - run: ./dev test
      - run: ./dev test-packages
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: dist/

  types-and-workflow:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v2
      - run: ./dev lint-platforms

  windows:
    runs-on: windows-latest
    timeout-minutes: 60
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: choco install nsis --no-progress
      - run: python dev test
      - run: python dev test-packages
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: dist/

  macos:
    runs-on: macos-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: ./dev test
      - name: Sign and notarise a release, if the repository has the secrets
        if: github.ref_type == 'tag'
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          CERTIFICATE_PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
          OWL_SIGNING_IDENTITY: ${{ secrets.OWL_SIGNING_IDENTITY }}
          OWL_NOTARY_APPLE_ID: ${{ secrets.OWL_NOTARY_APPLE_ID }}
          OWL_NOTARY_TEAM_ID: ${{ secrets.OWL_NOTARY_TEAM_ID }}
          OWL_NOTARY_PASSWORD: ${{ secrets.OWL_NOTARY_PASSWORD }}
        run: |
          if [ -n "$CERTIFICATE" ]; then .github/import-certificate.sh; fi
          ./dev test-packages
      - if: github.ref_type != 'tag'
        run: ./dev test-packages
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: dist/
