"""Facts that are read off the typed tree: effects, uses and calls."""
