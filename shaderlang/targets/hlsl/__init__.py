"""HLSL for Direct3D."""
