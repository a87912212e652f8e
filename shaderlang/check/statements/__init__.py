"""The checker of function bodies."""
