"""Previews and tests on a device, through wgpu. All but this file needs the `gpu` extra."""


class GpuError(Exception):
    """There is no device, or it cannot be given what was asked for. The message is for the user."""
