channels: [conda-forge]
dependencies:
  - dart-sdk=3.12
