name: Verify
on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  verify:
    strategy:
      fail-fast: false
      # No runner has room for all the tools. The last part is every area that the others leave.
      matrix:
        include:
          - { areas: "cuda|rocm|oneapi|ml|hpc", grep: -E }
          - { areas: "r|perl|php|haskell|beam|zig|wasm|ruby|mobile|android|windows|embedded|kernel|packaging|nix|ros", grep: -E }
          - { areas: "cuda|rocm|oneapi|ml|hpc|r|perl|php|haskell|beam|zig|wasm|ruby|mobile|android|windows|embedded|kernel|packaging|nix|ros", grep: -Ev }
    runs-on: ubuntu-24.04
    container:
      # The reproductions name Debian 12's packages.
      image: rust:1.95.0-bookworm
      volumes:
        - /usr/local/lib/android:/unused/android
        - /usr/local/.ghcup:/unused/haskell
        - /usr/share/dotnet:/unused/dotnet
    timeout-minutes: 240
    steps:
      # The tools of one part take up to 20 GB, and a runner promises 14. One that does not fit would only be reported as skipped.
      - name: Make room by deleting the runner's own SDKs
        run: |
          find /unused -mindepth 2 -delete
          free=$(df --output=avail --block-size=1G . | tail -1)
          [ "$free" -ge 25 ] || { echo "::error::The reproductions need 25 GB, and $free are free"; exit 1; }
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/tools
      # On the same mount as the environments, conda's packages are linked into them rather than copied.
      - env:
          AREAS: ${{ matrix.areas }}
          GREP: ${{ matrix.grep }}
        run: |
          ids=$(grep -rl '^\[reproduce\]' kb/entries | grep "$GREP" "^kb/entries/($AREAS)/" | xargs basename -s .md | xargs)
          CONDA_PKGS_DIRS="$PWD/.tools/packages" make verify VERIFY_FLAGS="--no-record $ids"
