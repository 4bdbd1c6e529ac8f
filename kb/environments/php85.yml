channels: [conda-forge]
dependencies:
  - php=8.5.9
