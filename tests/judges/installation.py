"""What the judges of SPIR-V take from conda-forge, and where `scripts/judges/vulkan` puts it.

The folder is in the user's cache, which every checkout shares. It is named after the list of packages, so checkouts
with other lists do not disturb each other. Only the standard library is imported here.
"""

import hashlib
import os
from pathlib import Path

#: Lower bounds, since mirrors keep different builds.
PACKAGES = [
    "glslang>=16.1",
    "libvulkan-loader>=1.4.328",
    "mesa-lavapipe>=26.2",
    "shaderc>=2025.5",
    "spirv-headers>=1.4.328",
    "spirv-tools>=2026.1",
    "vulkan-validation-layers>=1.4.328",
]

#: Variables for a run of many small shaders, in which LLVM's optimiser and more threads only cost time.
FRUGAL = {"GALLIVM_PERF": "nopt", "LP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "shaderlang", "vulkan")
PREFIX = CACHE / f"tools-{hashlib.sha256(repr(PACKAGES).encode()).hexdigest()[:12]}"
#: Written last. A conda environment holds its own path, so it cannot be made elsewhere and renamed.
FINISHED = PREFIX / "finished"


def installed(path):
    """A file or folder of the installation, such as "bin/spirv-val" or "include/spirv/unified1"."""
    if not FINISHED.exists():
        raise RuntimeError(f"lavapipe and Khronos's tools are not in {PREFIX}: run scripts/judges/vulkan")
    return PREFIX / path
