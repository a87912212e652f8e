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


def include_folders(folder: str, name: str | None = None) -> list[str]:
    """Those of the nearest project at or above a folder; for the file `name` there, those that build it.

    Raises `ProjectError`, which is an `OSError`, if the project's file has a mistake.
    """
    path = nearest_project(folder)
    if path is None:
        return []
    from shaderlang.project.config import read_project

    project = read_project(path if os.path.isabs(folder) else os.path.relpath(path))
    for shader in project.shaders:
        if name and "include" in shader.own_keys:
            if os.path.realpath(os.path.join(folder, name)) in map(os.path.realpath, project.sources(shader)):
                return shader.include
    return project.include
