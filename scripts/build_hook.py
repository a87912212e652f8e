"""Puts the grammar, its parse tables and the standard library into the wheel."""

import sys
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundleHook(BuildHookInterface):
    def initialize(self, version, build_data):
        if version == "editable":
            return  # A checkout finds them where they are.
        root = Path(self.root)
        sys.path.insert(0, self.root)
        from shaderlang.syntax.tables import make

        grammar = root / "grammar" / "sl.lark"
        self.scratch = tempfile.TemporaryDirectory()
        tables = Path(self.scratch.name, "sl.tables")
        tables.write_bytes(make(grammar.read_text(encoding="utf-8")).to_bytes())
        build_data["force_include"] |= {
            str(grammar): "shaderlang/grammar/sl.lark",
            str(root / "grammar" / "spirv.json"): "shaderlang/grammar/spirv.json",
            str(tables): "shaderlang/grammar/sl.tables",
            str(root / "stdlib"): "shaderlang/stdlib",
        }
