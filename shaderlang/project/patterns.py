"""The patterns of `source`. Unlike `glob`, they are safe from links that lead in a circle."""

from __future__ import annotations

import os
from contextlib import suppress

from shaderlang.files import EXTENSIONS, walk


def is_pattern(source: str) -> bool:
    return any(character in source for character in "*?[")


def matching_files(folder: str, pattern: str) -> list[str]:
    """Each file once, however many linked folders lead to it. The case of a shader's extension does not count."""
    parts = _parts(pattern)
    parents: dict[str, str] = {}
    for parent in _levels(folder, parts)[-1]:
        parents.setdefault(os.path.realpath(parent), parent)
    paths = [path for parent in parents.values() for path in _children(parent, parts[-1])]
    return [os.path.normpath(path) for path in paths if os.path.isfile(path)]


def searched_folders(folder: str, pattern: str) -> list[str]:
    """Where a new file could add to the matches."""
    parts = _parts(pattern)
    first = next((number for number, part in enumerate(parts) if is_pattern(part)), len(parts) - 1)
    return [os.path.normpath(each) for level in _levels(folder, parts)[first:] for each in level]


def _parts(pattern: str) -> list[str]:
    drive, rest = os.path.splitdrive(pattern)
    parts = [f"{drive}/"] * rest.startswith("/") + [part for part in rest.split("/") if part]
    return [*parts, "*"] if parts[-1:] == ["**"] else parts or [os.curdir]


def _levels(folder: str, parts: list[str]) -> list[list[str]]:
    """For each part, the folders in which it is looked for."""
    levels = [[folder]]
    for part in parts[:-1]:
        if part == "**":
            found = [below for parent in levels[-1] for below, _ in walk(parent)]
        else:
            found = [path for parent in levels[-1] for path in _children(parent, part)]
            found = sorted(filter(os.path.isdir, found), key=os.path.islink) if is_pattern(part) else found
        levels.append(list(dict.fromkeys(found)))
    return levels


def _children(parent: str, part: str) -> list[str]:
    if not is_pattern(part):
        return [os.path.join(parent, part)]
    from fnmatch import fnmatch

    names: list[str] = []
    with suppress(OSError):
        names = [name for name in sorted(os.listdir(parent)) if part.startswith(".") or not name.startswith(".")]
    return [os.path.join(parent, name) for name in names if fnmatch(name, part) or fnmatch(_folded(name), part)]


def _folded(name: str) -> str:
    stem, extension = os.path.splitext(name)
    return stem + extension.lower() if extension.lower() in EXTENSIONS else name
