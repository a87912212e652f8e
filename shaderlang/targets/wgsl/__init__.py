"""WGSL for WebGPU."""
