channels: [conda-forge]
dependencies:
  - nodejs=26.8.2
