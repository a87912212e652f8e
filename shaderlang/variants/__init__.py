"""The variants of a shader: which there are, and whether all of them compile."""
