name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    container: swift:6.3-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: stable
          cache: false
      - run: go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  macos:
    runs-on: macos-26
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: scripts/test
      - name: Build the iOS app, and with it the libraries
        working-directory: Examples/ios
        run: |
          brew install xcodegen
          xcodegen
          xcodebuild build -quiet -scheme Catalogue -destination generic/platform=iOS \
            -skipPackagePluginValidation CODE_SIGNING_ALLOWED=NO
