channels: [conda-forge]
dependencies:
  - clang=22.1
  - clangxx=22.1
  - libcxx-devel=22.1
  - lld=22.1
