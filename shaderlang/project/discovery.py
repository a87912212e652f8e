"""Finds the `shc.toml` that a file belongs to."""

import os

PROJECT_FILE = "shc.toml"


def nearest_project(folder: str) -> str | None:
    folder = os.path.abspath(folder)
    while not os.path.isfile(path := os.path.join(folder, PROJECT_FILE)):
        folder, name = os.path.split(folder)
        if not name:
            return None
    return path


def include_folders(folder: str) -> list[str]:
    """Those of the nearest project at or above a folder."""
    path = nearest_project(folder)
    if path is None:
        return []
    import tomllib

    with open(path, "rb") as stream:
        include = tomllib.load(stream).get("build", {}).get("include", [])
    return [os.path.relpath(os.path.join(os.path.dirname(path), each)) for each in include]
