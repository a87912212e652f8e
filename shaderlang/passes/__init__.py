"""Rewrites of the typed tree, one a file, for what some target cannot say."""
