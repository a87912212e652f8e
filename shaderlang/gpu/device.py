"""Finds a device, and puts its refusals into words."""

from __future__ import annotations

import logging
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import wgpu  # type: ignore[import-untyped]

from shaderlang.gpu import GpuError

#: wgpu reads SPIR-V too, but only part of it.
TARGET = "wgsl"

_NO_DEVICE = (
    "found no GPU; install its driver, or one that runs on the CPU: on Debian and Ubuntu, "
    "`apt install mesa-vulkan-drivers`"
)
_WANTED_FEATURES = {
    "clip-distances",
    "depth32float-stencil8",
    "dual-source-blending",
    "primitive-index",
    "shader-f16",
    "subgroup",
    "texture-adapter-specific-format-features",
    "vertex-writable-storage",
}


class Device:
    def __init__(self) -> None:
        # It would warn of every backend that it cannot start.
        logging.getLogger("wgpu").setLevel(logging.CRITICAL)
        # Without this, as on a server, Mesa prints errors about a display that we do not need. It must be a folder
        # that can be written: lavapipe keeps its memory in a file there, and crashes if it cannot.
        os.environ.setdefault("XDG_RUNTIME_DIR", tempfile.gettempdir())
        adapter = _adapter()
        self.name: str = adapter.summary
        try:
            features = sorted(_WANTED_FEATURES & adapter.features)
            self._device = adapter.request_device_sync(required_features=features)
        except (RuntimeError, wgpu.GPUError) as error:
            raise GpuError(f"cannot start {self.name}: {_one_line(error)}") from None

    @contextmanager
    def working(self) -> Iterator[Any]:
        """wgpu's device."""
        try:
            yield self._device
        except (wgpu.GPUError, wgpu.GPUPipelineError) as error:
            raise GpuError(f"the device refuses this shader: {_one_line(error)}") from None


def shader_stage(gpu: Any, code: bytes | str, entry: str) -> dict[str, Any]:
    assert isinstance(code, str)
    # wgpu has subgroups without the directive that browsers ask for, and refuses it.
    return {"module": gpu.create_shader_module(code=code.replace("enable subgroups;", "")), "entry_point": entry}


def _adapter() -> Any:
    try:
        adapters = wgpu.gpu.enumerate_adapters_sync()
    except (OSError, RuntimeError):
        raise GpuError(_NO_DEVICE) from None
    if not adapters:
        raise GpuError(_NO_DEVICE)
    wanted = os.environ.get("WGPU_ADAPTER_NAME", "")
    named = [each for each in adapters if wanted.casefold() in each.summary.casefold()]
    if not named:
        names = ", ".join(each.summary for each in adapters)
        raise GpuError(f"`WGPU_ADAPTER_NAME` is `{wanted}`, but the devices are: {names}")
    # OpenGL lacks much, and comes last even where it alone reaches the hardware.
    return min(named, key=lambda each: ("GL" in each.info["backend_type"], each.info["adapter_type"] != "DiscreteGPU"))


def _one_line(error: Exception) -> str:
    return " ".join(str(error).split())
