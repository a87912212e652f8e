"""Results on disk, each under the digest of all that it was made from.

A shader's key covers the files that its imports resolved to, and finding those takes the parser. So an index
remembers, for each shader of the last build, its key and what the search saw; while that holds, so does the key.

The cache is only ever a help: what is damaged is a miss, and what cannot be written is left out.
"""

from __future__ import annotations

import marshal
import mmap
import os
import sys
from contextlib import suppress
from hashlib import sha256
from typing import Any
from zlib import crc32

from shaderlang.project.inputs import Inputs, compiler_digest, digest
from shaderlang.project.output import replace_file

FOLDER = ".shc-cache"

_INDEX = "index"
_SEAL_BYTES = 32
#: How much is kept of results that the last build did not use, for going back to another branch or setting.
_SPARE_BYTES = 64 * 2**20


class Cache:
    """Only for use under the lock of the output folder. Without a folder, it holds nothing."""

    def __init__(self, out: str | None) -> None:
        self._folder = out and os.path.join(out, FOLDER)
        self._used = {_INDEX}
        self._has_grown = False
        self._earlier_index: dict[str, tuple[str, tuple[Any, Any]]] = self.get(_INDEX) or {}
        self._index: dict[str, tuple[str, tuple[Any, Any]]] = {}

    def key(self, *parts: object) -> str:
        return digest(ascii(parts).encode())[:40] if self._folder else ""

    def get(self, key: str) -> Any:
        if not self._folder:
            return None
        self._used.add(key)
        # Mapped and not read, since copying the results would be a tenth of a build with nothing to do.
        with (
            suppress(OSError, ValueError),
            open(os.path.join(self._folder, key), "rb", buffering=0) as stream,
            mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as whole,
            memoryview(whole)[_SEAL_BYTES:] as content,
        ):
            if whole[:_SEAL_BYTES] == _seal(key, content):
                return marshal.loads(content)
        return None

    def put(self, key: str, value: Any) -> None:
        if self._folder:
            self._used.add(key)
            self._has_grown = True
            content = marshal.dumps(value)
            with suppress(OSError):
                os.makedirs(self._folder, exist_ok=True)
                replace_file(os.path.join(self._folder, key), _seal(key, content) + content)

    def recall(self, request: str) -> tuple[str, Inputs] | None:
        """The key of a shader in the last build, and what that rested on."""
        found = self._earlier_index.get(request)
        return found and (found[0], Inputs(*found[1]))

    def remember(self, request: str, key: str, inputs: Inputs) -> None:
        self._index[request] = (key, (inputs.reads, inputs.listings))

    def close(self) -> None:
        if self._index != self._earlier_index:
            self.put(_INDEX, self._index)
        if self._folder and self._has_grown:
            with suppress(OSError):
                self._trim(self._folder)

    def _trim(self, folder: str) -> None:
        spare = [entry for entry in os.scandir(folder) if entry.name not in self._used and entry.is_file()]
        size = 0
        for entry in sorted(spare, key=lambda entry: -entry.stat().st_mtime_ns):
            size += max(entry.stat().st_size, 2**16)
            if size > _SPARE_BYTES:
                os.unlink(entry.path)


def _seal(key: str, content: bytes | memoryview) -> bytes:
    """Fits only what this very compiler wrote under this key, and only while it is whole."""
    writer = f"{compiler_digest()} {sys.implementation.cache_tag}"
    return sha256(f"{writer} {key} {len(content)} {crc32(content)}".encode()).digest()
