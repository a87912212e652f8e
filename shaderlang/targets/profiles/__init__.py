"""Kinds of device, and the check that a shader fits one."""
