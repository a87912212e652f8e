"""Previews and tests on a device, through wgpu. The live preview shares all that plans a draw, which needs no wgpu."""


class GpuError(Exception):
    """There is no device, or it cannot be given what was asked for. The message is for the user."""
