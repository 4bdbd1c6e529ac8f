channels: [conda-forge]
dependencies:
  - zig=0.15.2
