"""What passes have made of functions, kept by a back end so that its outputs rewrite each function once."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any
from weakref import WeakKeyDictionary

from shaderlang.ir.tree import Function, Signature


class Rewrites:
    """Those of one pass with one set of arguments."""

    def __init__(self) -> None:
        #: Each with the context that it was made in. Many functions serve one output only, and their results go too.
        self.results: WeakKeyDictionary[Function, tuple[Hashable, Function]] = WeakKeyDictionary()
        #: What `ModuleRewriter.helper` has made, and the functions that the results may therefore call.
        self.helpers: dict[object, Any] = {}
        self.functions: dict[Signature, Function] = {}
