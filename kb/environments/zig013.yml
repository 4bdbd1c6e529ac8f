channels: [conda-forge]
dependencies:
  - zig=0.13.0
