"""Names and types: makes the typed tree, in which every conversion is explicit."""
