channels: [conda-forge]
dependencies:
  - dotnet-sdk=10.0.401
  - dotnet-runtime=10.0
