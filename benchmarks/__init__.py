"""Measures `shc` beside `glslc`. Run `python -m benchmarks` from the root of a checkout."""
