"""Loads files, and bounds what a server that runs for days remembers of them."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from shaderlang.compiler import Driver, Unit
from shaderlang.diagnostics import Diagnostic
from shaderlang.editor.outline import Outline
from shaderlang.modules.index import SourceModule
from shaderlang.modules.loading import Content, Load, ModuleCache
from shaderlang.syntax import ast

#: Answers keep observations here, so fewer fit than in a driver of a build.
_MOST_ANSWERS = 6000
_MOST_EDITED_TEXT = 2**19


class _Modules(ModuleCache):
    """Takes its trees from another cache, which outlives it."""

    def __init__(self, trees: ModuleCache) -> None:
        super().__init__()
        self._trees = trees
        self._latest: dict[str, SourceModule] = {}
        #: How much text is in modules that an edit, of them or of an import, has made anew.
        self.outdated = 0
        #: Texts that are only tried out, whose trees must not take the place of the real ones.
        self.trials: Collection[str] = ()

    def file(self, path: str, content: Content) -> ast.File:
        is_trial = isinstance(content, str) and content in self.trials
        return super().file(path, content) if is_trial else self._trees.file(path, content)

    def module(self, file: ast.File, imports: dict[str, SourceModule | Diagnostic]) -> SourceModule:
        module = super().module(file, imports)
        if self._latest.setdefault(file.source.path, module) is not module:
            self._latest[file.source.path] = module
            self.outdated += len(file.source.text)
        return module


class Memory:
    """Answers are forgotten first, then modules and their outlines. The latest tree of each file is kept."""

    def __init__(self) -> None:
        self.driver = Driver(observes=True)
        self.outlines: dict[SourceModule, Outline] = {}
        self._trees = ModuleCache()
        self._modules = _Modules(self._trees)
        self._unit: Unit | None = None

    def load(
        self, path: str, include: Sequence[str], texts: Mapping[str, str], instead: Mapping[str, str], like: Unit | None
    ) -> Unit:
        """`texts` are those of the open files. What was read for `like` is not read again."""
        self._modules.trials = set(instead.values()).difference(texts.values())
        load = Load(self._modules, include, overlay={**texts, **instead})
        if like:
            load.reads, load.listings = like.load.reads, like.load.listings
        self._unit = Unit(load.root(path), load)
        return self._unit

    def forget_if_full(self) -> bool:
        """Whether it did. A large program is allowed more, or it would be forgotten at every edit."""
        if self._unit is None:
            return False
        needed = sum(len(module.file.source.text) for module in self._unit.load.modules)
        if self._modules.outdated > _MOST_EDITED_TEXT + 4 * needed:
            self._modules, self.outlines = _Modules(self._trees), {}
        elif self.driver.session(self._unit, {}).memo.size <= _MOST_ANSWERS + needed // 4:
            return False
        self.driver, self._unit = Driver(observes=True), None
        return True
