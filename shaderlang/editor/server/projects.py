"""What the nearest `shc.toml` says about a file."""

from __future__ import annotations

import os
from contextlib import suppress

import attrs

from shaderlang.files import read_file
from shaderlang.project.config import Project, ShaderTable, read_project
from shaderlang.project.discovery import nearest_project


@attrs.frozen
class Membership:
    include: list[str] = attrs.Factory(list)
    #: The `[[shader]]`s whose `source` matches the file.
    tables: list[ShaderTable] = attrs.Factory(list)
    project: Project | None = None


class Projects:
    """A project is read again when its file changes. Its patterns are matched again only after `forget`."""

    def __init__(self) -> None:
        self._read: dict[str, tuple[bytes, Project, dict[str, list[ShaderTable]]]] = {}

    def forget(self) -> None:
        self._read.clear()

    def membership(self, path: str) -> Membership:
        """Empty if the project has a mistake, which is reported with the diagnostics."""
        if file := nearest_project(os.path.dirname(path)):
            with suppress(OSError):
                project, by_source = self._project(file)
                tables = by_source.get(path, [])
                own = [table.include for table in tables if "include" in table.own_keys]
                return Membership(own[0] if own else project.include, tables, project)
        return Membership()

    def _project(self, file: str) -> tuple[Project, dict[str, list[ShaderTable]]]:
        content = read_file(file)
        if file not in self._read or self._read[file][0] != content:
            project = read_project(file)
            by_source: dict[str, list[ShaderTable]] = {}
            for table in project.shaders:
                for source in project.sources(table):
                    by_source.setdefault(os.path.realpath(source), []).append(table)
            self._read[file] = content, project, by_source
        return self._read[file][1:]
