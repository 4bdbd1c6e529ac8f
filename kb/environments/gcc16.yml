channels: [conda-forge]
dependencies:
  - gcc=16.2
  - gxx=16.2
  - binutils=2.46
