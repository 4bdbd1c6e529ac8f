channels: [conda-forge]
dependencies:
  - gradle=9.3.1
  - openjdk=21
