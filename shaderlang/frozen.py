"""The bytecode of many modules in one file, which the wheel carries and `shc` imports from.

Searching for a module's source and checking its own bytecode file, 140 times, is a tenth of a compile. A checkout has
no such file, nor has a Python other than the one that built the wheel, and they import as usual. So does an
installed copy once the file is removed, which whoever edits its sources must do.
"""

from __future__ import annotations

import _imp
import marshal
import os
import sys
from collections.abc import Iterable
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import CodeType

#: In the package's folder. Bytecode suits one version of Python.
FILE_NAME = f"modules.{sys.implementation.cache_tag}.frozen"
_PACKAGE = os.path.dirname(__file__)
_INDEX_SIZE_BYTES = 4

#: For each module its source's path from the package's parent, and where its bytecode lies after the index.
_Index = dict[str, tuple[str, int, int]]


def freeze(root: str, paths: Iterable[str], compiler_digest: str) -> bytes:
    """The file for these sources, whose paths start at `root` and have `/` between their parts."""
    index: _Index = {}
    codes = bytearray()
    for path in sorted(paths):
        with open(os.path.join(root, path), "rb") as source:
            code = marshal.dumps(compile(source.read(), path, "exec", dont_inherit=True, optimize=0))
        name = path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        index[name] = (path, len(codes), len(codes) + len(code))
        codes += code
    head = marshal.dumps((index, compiler_digest))
    return len(head).to_bytes(_INDEX_SIZE_BYTES, "little") + head + codes


def import_from_it() -> None:
    path = os.path.join(_PACKAGE, FILE_NAME)
    if os.path.isfile(path):
        sys.meta_path.insert(0, _Finder(path))


def compiler_digest() -> str | None:
    """That of the sources behind the file, if it is in use. To read them all is a tenth of an idle build."""
    return next((each.compiler_digest for each in sys.meta_path if isinstance(each, _Finder)), None)


class _Finder:
    def __init__(self, path: str) -> None:
        from mmap import ACCESS_READ, mmap

        with open(path, "rb") as stream:
            content = memoryview(mmap(stream.fileno(), 0, access=ACCESS_READ))
        end = _INDEX_SIZE_BYTES + int.from_bytes(content[:_INDEX_SIZE_BYTES], "little")
        head: tuple[_Index, str] = marshal.loads(content[_INDEX_SIZE_BYTES:end])
        self._index, self.compiler_digest = head
        self._codes = content[end:]
        self._path = path
        self._root = os.path.dirname(_PACKAGE) + os.sep

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name not in self._index:
            return None
        relative, start, end = self._index[name]
        source = self._root + relative.replace("/", os.sep)
        spec = ModuleSpec(name, _Loader(name, source, self._codes[start:end]), origin=source)
        spec.has_location, spec.cached = True, self._path
        if relative.endswith("/__init__.py"):
            spec.submodule_search_locations = [os.path.dirname(source)]
        return spec


class _Loader(SourceFileLoader):
    def __init__(self, name: str, source: str, code: memoryview) -> None:
        super().__init__(name, source)
        self._code = code

    def get_code(self, fullname: str) -> CodeType:
        code: CodeType = marshal.loads(self._code)
        # As `importlib` does, for tracebacks and `inspect`: the file was made somewhere else.
        _imp._fix_co_filename(code, self.path)  # type: ignore[attr-defined]
        return code
