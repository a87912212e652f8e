"""Runs `[test]` functions: on the CPU, or rewritten as a compute shader."""
