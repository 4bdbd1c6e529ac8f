name: Check
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    # The quick reproductions name Debian 12's packages, and a newer Rust brings new lints.
    container: rust:1.95.0-bookworm
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - uses: ./.github/actions/tools
      - run: make check
      - run: make site
      - uses: actions/upload-artifact@v7
        with:
          name: site
          path: dist
      # Firefox refuses to run as root in a home that another user owns, as the runner's is.
      - run: HOME=/root make test
