"""Results on disk, each under the digest of all that it was made from.

An entry is one file: a seal, the length of its head, the head as JSON, and the contents of the files that the head
names. It is only data, and is moved into place whole, so any number of builds may share a folder without a lock.

A shader's key covers the files that its imports resolved to, and finding those takes the parser. So an index in the
output folder remembers, for each shader of the last build, its key and what the search saw; while that holds, so does
the key.

The cache is only ever a help: what is damaged is a miss, and what cannot be written is left out.
"""

import json
import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from hashlib import sha256
from typing import Any, NamedTuple

from shaderlang.project.inputs import Inputs, compiler_digest, digest

FOLDER = ".shc-cache"
#: The record of `ownership`, which is no entry.
OWNER = "owner"
#: The name of an output: the start of its digest, and its extensions.
CONTENT_NAME = r"[0-9a-f]{16}(?:\.[\w-]{1,32}){1,3}"
#: What reading data of another shape than we wrote can raise.
MISSHAPEN = (ValueError, TypeError, LookupError, AttributeError, RecursionError)

_is_content_name = re.compile(CONTENT_NAME).fullmatch
_INDEX = "index"
_EXTENSION = ".entry"
_NAME_DIGITS = 16
_SEAL_BYTES, _LENGTH_BYTES = 32, 4
#: How much is kept of results that the last build did not use, for going back to another branch or setting.
_SPARE_BYTES = 64 * 2**20


def content_name(content: bytes, extension: str) -> str:
    return f"{digest(content)[:_NAME_DIGITS]}.{extension}"


def has_name(content: bytes, name: str) -> bool:
    return name.startswith(digest(content)[:_NAME_DIGITS]) and bool(_is_content_name(name))


class Entry(NamedTuple):
    data: Any
    #: By `content_name`.
    files: dict[str, bytes]


class Cache:
    """For one build, under the lock of its output folder. Without that folder, it holds nothing."""

    def __init__(self, out: str | None, shared: str | None = None, is_read_only: bool = False) -> None:
        self._own = out and os.path.join(out, FOLDER)
        self._folder = self._own and (shared or self._own)
        self._is_read_only = is_read_only
        self._used = {_INDEX + _EXTENSION, OWNER}
        self._has_grown = False
        #: Every file that has been seen, so that what many shaders share is read and held once.
        self._files: dict[str, bytes] = {}
        index = self._read(self._own, _INDEX)
        self._earlier: dict[str, Any] = index.data if index and isinstance(index.data, dict) else {}
        self._requests: dict[str, object] = {}
        #: For each shader of the manifest, by its `manifest.identities`, the key of what was published.
        self.published: dict[str, str] = dict(self._earlier.get("published", {}))

    def key(self, *parts: object) -> str:
        return digest(ascii((compiler_digest(), parts)).encode())[:40] if self._folder else ""

    def get(self, key: str) -> Entry | None:
        self._used.add(key + _EXTENSION)
        return self._read(self._folder, key)

    def put(self, key: str, data: object, files: Mapping[str, bytes] | None = None) -> None:
        self._used.add(key + _EXTENSION)
        self._has_grown = True
        self._write(self._folder, key, data, files or {})

    def data(self, parts: tuple[object, ...], make: Callable[[], Any]) -> Any:
        """What `make` gives for these parts, as JSON would give it back."""
        if entry := self.get(key := self.key(*parts)):
            return entry.data
        self.put(key, made := make())
        return json.loads(json.dumps(made))

    def content(self, parts: tuple[object, ...], make: Callable[[], bytes]) -> bytes:
        if (entry := self.get(key := self.key(*parts))) and entry.files:
            return next(iter(entry.files.values()))
        made = make()
        self.put(key, None, {content_name(made, "bin"): made})
        return made

    def shared(self, files: Mapping[str, bytes]) -> dict[str, bytes]:
        """The same files, as the very objects that other shaders have of them."""
        return {name: self._files.setdefault(name, content) for name, content in files.items()}

    def recall(self, request: str) -> tuple[str, Inputs] | None:
        """The key of a shader in the last build, and what that rested on."""
        found = self._earlier.get("requests", {}).get(request)
        return (found[0], Inputs(found[1], [tuple(each) for each in found[2]])) if found else None

    def remember(self, request: str, key: str, inputs: Inputs) -> None:
        self._requests[request] = [key, inputs.reads, [list(each) for each in inputs.listings]]

    def close(self) -> None:
        index = {"requests": self._requests or self._earlier.get("requests", {}), "published": self.published}
        if index != self._earlier:
            self._write(self._own, _INDEX, index, {})
        if self._own and self._has_grown and not self._is_read_only:
            with suppress(OSError):
                self._trim(self._own)

    def _read(self, folder: str | None, key: str) -> Entry | None:
        if not folder:
            return None
        with suppress(OSError, *MISSHAPEN), open(os.path.join(folder, key + _EXTENSION), "rb") as stream:
            left = os.fstat(stream.fileno()).st_size - _SEAL_BYTES - _LENGTH_BYTES
            seal, length = stream.read(_SEAL_BYTES), int.from_bytes(stream.read(_LENGTH_BYTES), "little")
            if length > left or seal != _seal(key, head := stream.read(length)):
                return None
            data, sizes = json.loads(head)
            if length + sum(map(abs, sizes.values())) != left:
                return None
            for name, size in sizes.items():
                if name in self._files:
                    stream.seek(size, os.SEEK_CUR)
                elif has_name(content := stream.read(size), name):
                    self._files[name] = content
            return Entry(data, {name: self._files[name] for name in sizes})
        return None

    def _write(self, folder: str | None, key: str, data: object, files: Mapping[str, bytes]) -> None:
        if not folder or self._is_read_only:
            return
        head = json.dumps([data, {name: len(content) for name, content in files.items()}]).encode()
        partial = os.path.join(folder, f"{os.urandom(8).hex()}.partial")
        try:
            os.makedirs(folder, exist_ok=True)
            with open(partial, "xb") as stream:
                stream.writelines([_seal(key, head), len(head).to_bytes(_LENGTH_BYTES, "little"), head])
                stream.writelines(files.values())
            os.replace(partial, os.path.join(folder, key + _EXTENSION))
        except BaseException as error:
            with suppress(OSError):
                os.unlink(partial)
            if not isinstance(error, OSError):
                raise

    def _trim(self, folder: str) -> None:
        """Only of the output folder's own cache: no one build knows what the users of a shared one need."""
        used = self._used | {key + _EXTENSION for key in self.published.values()}
        spare = [entry for entry in os.scandir(folder) if entry.name not in used and entry.is_file()]
        size = 0
        for entry in sorted(spare, key=lambda entry: -entry.stat().st_mtime_ns):
            is_entry = entry.name.endswith(_EXTENSION)
            size += max(entry.stat().st_size, 2**16) * is_entry
            if size > _SPARE_BYTES or not is_entry:
                os.unlink(entry.path)


def _seal(key: str, head: bytes) -> bytes:
    """Fits only what this very compiler wrote under this key, and only while it is whole."""
    return sha256(f"{compiler_digest()} {key} ".encode() + head).digest()
