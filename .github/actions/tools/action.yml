name: Tools
description: Restores the build cache, and provides micromamba so that scripts/setup can use conda-forge
runs:
  using: composite
  steps:
    - uses: mamba-org/setup-micromamba@v3
      with:
        init-shell: none
    - uses: actions/cache@v5
      with:
        path: |
          ~/.cargo/registry
          /usr/local/cargo/registry
          .tools/bin
          .tools/wasm
          .tools/bundler
          .tools/lint
          target
        key: ${{ runner.os }}-${{ github.job }}-${{ hashFiles('Cargo.lock', 'scripts/setup') }}
