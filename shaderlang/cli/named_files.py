"""The files that a command line names."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping

from shaderlang.cli import UsageError
from shaderlang.files import list_sources, write_files


def is_project(path: str) -> bool:
    return path.lower().endswith(".toml") and not os.path.isdir(path)


def named_sources(paths: Iterable[str], follows_links: bool = False) -> list[str]:
    """A folder stands for all the shaders below it."""
    files: list[str] = []
    for path in paths:
        # In a folder, an editor's lock file is a link to nothing.
        files += filter(os.path.isfile, list_sources(path, True, follows_links)) if os.path.isdir(path) else [path]
    return files


def write_outputs(contents: Mapping[str, bytes]) -> None:
    try:
        write_files(contents)
    except OSError as error:
        raise UsageError(f"cannot write `{error.filename}`: {error.strerror}") from None
