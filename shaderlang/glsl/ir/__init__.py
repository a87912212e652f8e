"""The typed tree: the meaning of GLSL, in the operations of SL."""
