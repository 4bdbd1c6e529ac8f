channels: [conda-forge]
dependencies:
  - python=3.13
  - pip
  - pip:
      - ziglang==0.16.0
