"""The values of the typed tree, computed on the CPU."""
