"""What a build saw of the file system, so that a later one can tell whether it would see the same."""

import hashlib
import os
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from shaderlang import bundled, frozen
from shaderlang.files import list_sources, read_file, walk
from shaderlang.project.config import Project
from shaderlang.version import __version__

#: The folders of the package that no output depends on. The import contract keeps them above the build.
_WITHOUT_SAY = ("cli", "editor", "glsl", "gpu", "live")
#: With those of the parts of the bindings that are written by hand.
_CODE_EXTENSIONS = (".py", ".sl", ".h", ".rs", ".ts")


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def file_digest(path: str) -> str | None:
    """`None` if there is nothing to read."""
    try:
        return digest(read_file(path)) if os.path.isfile(path) else None
    except OSError:
        return None


def whole_digest(path: str) -> str | None:
    """Of a file that is no source, and so may be of any size."""
    try:
        if not os.path.isfile(path):
            return None
        with open(path, "rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return None


def is_standard(path: str) -> bool:
    return (path + os.sep).startswith(bundled.STANDARD_LIBRARY + os.sep)


@cache
def compiler_digest() -> str:
    """Differs between any two compilers that could give different outputs, two checkouts of one version too."""
    if known := frozen.compiler_digest():
        return known
    package = os.path.dirname(os.path.abspath(bundled.__file__))
    paths = [bundled.GRAMMAR, *list_sources(bundled.STANDARD_LIBRARY, True)]
    for parent, folders, names in os.walk(package):
        skipped = ("__pycache__", *(_WITHOUT_SAY if parent == package else ()))
        folders[:] = sorted(name for name in folders if name not in skipped)
        paths += [parent + os.sep + name for name in sorted(names) if name.endswith(_CODE_EXTENSIONS)]
    total = hashlib.sha256(__version__.encode())
    # An installed package holds the standard library, and a checkout has it outside.
    for path in dict.fromkeys(paths):
        with open(path, "rb", buffering=0) as stream:
            total.update(os.fsencode(path.rpartition(os.sep)[2]) + stream.read())
    return total.hexdigest()


class Inputs(NamedTuple):
    """Of one shader, relative to the project. The standard library counts as part of the compiler."""

    #: Every path that was tried, with the digest of its content if there was a file.
    reads: dict[str, str | None]
    #: The folders that were searched for module headers: whether recursively, and the files found.
    listings: list[tuple[str, bool, list[str]]]


class Observer:
    """Compares inputs with the file system, looking at each file and folder once."""

    def __init__(self, project: Project) -> None:
        self._digest = cache(lambda path: file_digest(project.path(path)))
        self._listing = cache(lambda folder, deep: relative_listing(project, list_sources(project.path(folder), deep)))

    def is_current(self, inputs: Inputs) -> bool:
        return all(self._digest(path) == seen for path, seen in inputs.reads.items()) and all(
            self._listing(folder, deep) == seen for folder, deep, seen in inputs.listings
        )


def relative_listing(project: Project, paths: Iterable[str]) -> list[str]:
    return sorted(map(project.relative, paths))


def files_read(project: Project, inputs: Iterable[Inputs]) -> list[str]:
    paths = [project.path(path) for each in inputs for path, seen in each.reads.items() if seen]
    return list(dict.fromkeys([project.document.path, *paths]))


def folders_searched(project: Project, inputs: Iterable[Inputs]) -> list[str]:
    """The folders in which a new file could change the build."""
    found = {folder for shader in project.shaders for folder in project.source_folders(shader)}
    listed: set[tuple[str, bool]] = set()
    for each in inputs:
        found.update(os.path.dirname(project.path(path)) for path, seen in each.reads.items() if not seen)
        listed.update((project.path(folder), deep) for folder, deep, _ in each.listings)
    for folder, deep in listed:
        found.update([folder, *(os.path.normpath(below) for below, _ in (walk(folder) if deep else ()))])
    return sorted(set(map(existing_folder, found)))


def existing_folder(path: str) -> str:
    """The folder, or the nearest above it in which it may yet appear."""
    while not os.path.isdir(path) and os.path.dirname(path) != path:
        path = os.path.dirname(path)
    return path or os.curdir
