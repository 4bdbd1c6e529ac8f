channels: [conda-forge]
dependencies:
  - perl=5.44.0
