channels: [conda-forge]
dependencies:
  - ruby=4.0
