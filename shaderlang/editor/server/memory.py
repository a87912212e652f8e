"""Loads files, and bounds what a server that runs for days remembers of them."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from shaderlang.compiler import Driver, Unit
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
        #: Texts that are only tried out, whose trees must not take the place of the real ones.
        self.trials: Collection[str] = ()

    def file(self, path: str, content: Content) -> ast.File:
        is_trial = isinstance(content, str) and content in self.trials
        return super().file(path, content) if is_trial else self._trees.file(path, content)


class Generation:
    """All that has been worked out since the server last forgot. Only the latest tree of each file is kept longer."""

    def __init__(self, trees: ModuleCache) -> None:
        self.trees = trees
        self.driver = Driver(observes=True)
        self.outlines: dict[SourceModule, Outline] = {}
        self._modules = _Modules(trees)
        self._replaced = trees.replaced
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

    @property
    def is_full(self) -> bool:
        """A large program is allowed more, or it would be forgotten at every edit."""
        if self._unit is None:
            return False
        needed = sum(len(module.file.source.text) for module in self._unit.load.modules)
        answers = self.driver.session(self._unit, {}).memo.size
        edited = self.trees.replaced - self._replaced + self._modules.replaced
        return answers > _MOST_ANSWERS + needed // 4 or edited > _MOST_EDITED_TEXT + 4 * needed
