channels: [conda-forge]
dependencies:
  - r-base=4.6.1
