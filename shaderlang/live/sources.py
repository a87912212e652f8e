"""A shader's files, as they were when they were last looked at."""

from __future__ import annotations

import os
import time
from collections.abc import Mapping, Sequence

from shaderlang.compiler import Analysis, Driver, Unit
from shaderlang.files import list_sources, read_file
from shaderlang.gpu import GpuError
from shaderlang.live.files import Stamp, stamp
from shaderlang.modules.index import declared_options
from shaderlang.modules.loading import Load
from shaderlang.project.discovery import include_folders

#: Some file systems count time in steps this long, so a stamp may miss a save that follows another.
_COARSEST_NANOSECONDS = 2 * 10**9
#: A project and its include folders may be large, so they are looked at less often than the files.
_SEARCH_SECONDS = 0.5


class Sources:
    def __init__(self, driver: Driver, path: str, include: Sequence[str]) -> None:
        self.path = path
        self.include = include
        self._driver = driver
        #: Or why the main file cannot be read.
        self._unit: Unit | str = ""
        self._stamps: dict[str, Stamp] = {}
        self._folders: list[str] = []
        self._next_search = 0.0
        self._options_seen: set[str] = set()
        self._analyses: dict[frozenset[tuple[str, str]], Analysis] = {}
        self.refresh()

    def refresh(self) -> bool:
        """Reads the files again if one has changed, or an import may now lead to another. Tells whether so."""
        before = self._unit
        if isinstance(before, Unit) and self._is_same(before.load):
            return False
        try:
            self._folders = self._include_folders()
            self._unit = self._driver.load(self.path, self._folders)
        except OSError as error:
            self._unit = f"cannot read `{error.filename or self.path}`: {error.strerror}"
        self._analyses.clear()
        self._stamps.clear()
        return self._unit != before

    def _include_folders(self) -> list[str]:
        return [*self.include, *include_folders(*os.path.split(self.path))]

    def _is_same(self, load: Load) -> bool:
        if not all(self._is_current(*each) for each in load.reads.items()):
            return False
        if time.monotonic() < self._next_search:
            return True
        self._next_search = time.monotonic() + _SEARCH_SECONDS
        try:
            folders = self._include_folders()
        except OSError:
            return False
        return folders == self._folders and all(list_sources(*key) == seen for key, seen in load.listings.items())

    def _is_current(self, path: str, content: str | bytes | None) -> bool:
        """A file is read only if its stamp is new, or too young to trust."""
        found = stamp(path)
        if found is None:
            return content is None
        if found == self._stamps.get(path):
            return True
        try:
            is_same = read_file(path) == content
        except OSError:
            return content is None
        if is_same and abs(time.time_ns() - found.modified) > _COARSEST_NANOSECONDS:
            self._stamps[path] = found
        return is_same

    def analyse(self, options: Mapping[str, str]) -> Analysis:
        """An option that an edit has removed is left out. Raises `GpuError` if there is no file."""
        if isinstance(self._unit, str):
            raise GpuError(self._unit)
        declared = declared_options(self._unit.root)
        self._options_seen.update(declared)
        kept = frozenset(each for each in options.items() if each[0] in declared or each[0] not in self._options_seen)
        if kept not in self._analyses:
            self._analyses = {kept: self._driver.analyse(self._unit, dict(sorted(kept)))}
        return self._analyses[kept]
