"""Asset builds: `shc.toml`, and all that `shc build` does with it."""
