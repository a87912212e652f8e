"""A preprocessor that keeps conditionals, includes and most macros as structure."""
