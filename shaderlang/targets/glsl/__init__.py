"""GLSL for OpenGL, and GLSL ES for OpenGL ES and WebGL 2."""
