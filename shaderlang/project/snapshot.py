"""All that loading a shader saw, so that a worker without our disk can load the very same."""

import os
from typing import NamedTuple

from shaderlang import limits
from shaderlang.compiler import Unit
from shaderlang.modules.loading import Content, Load, ModuleCache
from shaderlang.project.inputs import is_standard


class Snapshot(NamedTuple):
    """Without the standard library, which every worker has."""

    path: str
    include: list[str]
    reads: dict[str, Content | None]
    listings: dict[tuple[str, bool], list[str]]
    #: For telling that two paths are one file.
    real_paths: dict[str, str]

    @limits.on_deep_stack
    def load(self, modules: ModuleCache) -> Unit:
        load = _Replay(modules, self)
        return Unit(load.root(self.path), load)


def take_snapshot(unit: Unit, include: list[str]) -> Snapshot:
    path = unit.root.file.source.path
    reads = {each: content for each, content in unit.load.reads.items() if each == path or not is_standard(each)}
    listings = {key: paths for key, paths in unit.load.listings.items() if not is_standard(key[0])}
    real_paths = {each: os.path.realpath(each) for each, content in reads.items() if content is not None}
    return Snapshot(path, include, reads, listings, real_paths)


class _Replay(Load):
    def __init__(self, modules: ModuleCache, snapshot: Snapshot) -> None:
        super().__init__(modules, snapshot.include, snapshot.reads.get)
        self.listings.update(snapshot.listings)
        self._real_paths = snapshot.real_paths

    def _identity(self, path: str) -> str:
        return self._real_paths.get(path, path)
