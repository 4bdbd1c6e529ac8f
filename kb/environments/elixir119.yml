channels: [conda-forge]
dependencies:
  - elixir=1.19.5
  - erlang=28
