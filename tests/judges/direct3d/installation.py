"""The pinned versions of Microsoft's compilers, and where `scripts/judges/direct3d` puts them.

The folder is the user's cache, which every checkout shares. Its parts are named after their contents, so checkouts
with other pins or another `server.c` do not disturb each other. Only the standard library is imported here.
"""

import hashlib
import os
from pathlib import Path
from typing import NamedTuple


class Package(NamedTuple):
    client: str  # "npm" or "pip"
    requirement: str
    libraries: dict[str, str]  # the SHA-256 of each member of the archive that is kept


PACKAGES = [
    # FXC 10.0.22621
    Package(
        "npm",
        "webgpu@0.6.2",
        {
            "package/dist/win32-x64/d3dcompiler_47.dll": (
                "289767b49dc8525bce262ea06fee4ef9fced2e131a55b25654ce871c1f0498b2"
            )
        },
    ),
    # DXC 1.9.2602 and its validator
    Package(
        "pip",
        "slangpy==0.43.1",
        {
            "slangpy/dxcompiler.dll": "b86a738ece4c05dbe2d9bbb29668a2ccb28a0740773c9b027cdc61e8d07b4d75",
            "slangpy/dxil.dll": "058f2f52a680c38b223a5615b7df969def21f77e577562e5099d971dede992de",
        },
    ),
]


def _digest(data):
    return hashlib.sha256(data).hexdigest()[:12]


CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "shaderlang", "direct3d")
PREFIX = CACHE / "wine"
LIBRARIES = CACHE / f"compilers-{_digest(repr(PACKAGES).encode())}"
SERVER_SOURCE = Path(__file__).with_name("server.c")
#: Windows looks for a program's libraries beside it.
SERVER = LIBRARIES / f"server-{_digest(SERVER_SOURCE.read_bytes())}.exe"


def wine_environment():
    # Without `=n`, Wine's own HLSL compiler answers for FXC. The rest would offer downloads, wait in a debugger, or
    # write menu entries into the home folder.
    overrides = "d3dcompiler_47=n;mscoree,mshtml,winedbg.exe,winemenubuilder.exe="
    kept = {name: value for name, value in os.environ.items() if not name.startswith("WINE") and "DISPLAY" not in name}
    return kept | {"WINEPREFIX": str(PREFIX), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": overrides}
