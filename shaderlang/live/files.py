"""The meshes and images that a preview may read: those of the command line, and those dropped on the page.

The page knows each by a key, and can name no path.
"""

from __future__ import annotations

import hashlib
import os
import re
from pathlib import Path
from typing import NamedTuple

from shaderlang.gpu import GpuError, meshes, textures
from shaderlang.gpu.roles import Json
from shaderlang.live import BadRequest

_READERS = {"mesh": meshes.named, "image": textures.read}


class Stamp(NamedTuple):
    """Changes when a file is saved."""

    modified: int
    size: int
    node: int


def stamp(path: str) -> Stamp | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return Stamp(status.st_mtime_ns, status.st_size, status.st_ino)


class Files:
    def __init__(self, folder: Path) -> None:
        """Dropped files are kept in `folder`."""
        self._folder = folder
        self._paths = {shape: shape for shape in meshes.SHAPES}
        self._given: list[str] = []

    def given(self, path: str) -> Json:
        key = path if path in meshes.SHAPES else f"given-{len(self._given)}"
        if key not in self._paths:
            self._paths[key] = path
            self._given.append(path)
        return {"key": key, "name": path}

    def dropped(self, kind: str, name: str, content: bytes) -> Json:
        """Raises `GpuError` if it is no mesh, or no image."""
        if kind not in _READERS:
            raise BadRequest(f"a file is not dropped as `{kind}`")
        # The extension tells the format of a mesh.
        extension = re.search(r"(\.[a-z0-9]{1,8})?\Z", name.lower())
        assert extension
        key = hashlib.sha256(content).hexdigest()[:32] + extension[0]
        path = self._folder / key
        path.write_bytes(content)
        try:
            _READERS[kind](str(path))
        except GpuError as error:
            raise GpuError(str(error).replace(str(path), name)) from None
        self._paths[key] = str(path)
        return {"key": key, "name": name}

    def path(self, key: str) -> str:
        if key not in self._paths:
            raise BadRequest("this preview has not been given that file; drop it again")
        return self._paths[key]

    def stamps(self) -> list[Stamp | None]:
        """Of the files of the command line."""
        return [*map(stamp, self._given)]
