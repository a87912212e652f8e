"""The syntax tree of GLSL, and its parser."""
