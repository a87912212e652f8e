"""Reads and lists source files as `check.loading` does, without importing the checker."""

import os

from shaderlang import limits

EXTENSIONS = (".sl", ".nzsl")


def read_file(path: str) -> bytes:
    with open(path, "rb") as stream:
        return stream.read(limits.SOURCE_BYTES + 1)


def list_sources(folder: str, recursive: bool) -> list[str]:
    """The shader files in a folder, sorted."""
    found = []
    for parent, folders, names in os.walk(folder or os.curdir):
        folders[:] = [name for name in folders if recursive and not name.startswith(".")]
        found += [os.path.normpath(os.path.join(parent, name)) for name in names if name.endswith(EXTENSIONS)]
    return sorted(found)
