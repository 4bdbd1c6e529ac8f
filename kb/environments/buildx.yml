channels: [conda-forge]
dependencies:
  - docker-buildx=0.34.1
