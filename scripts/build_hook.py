"""Puts the grammars, their parse tables and the standard library into the wheel."""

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

        self.scratch = tempfile.TemporaryDirectory()
        for grammar in sorted((root / "grammar").glob("*.lark")):
            tables = Path(self.scratch.name, f"{grammar.stem}.tables")
            tables.write_bytes(make(grammar.read_text(encoding="utf-8")).to_bytes())
            build_data["force_include"] |= {str(each): f"shaderlang/grammar/{each.name}" for each in (grammar, tables)}
        build_data["force_include"] |= {
            str(root / "grammar" / "spirv.json"): "shaderlang/grammar/spirv.json",
            str(root / "stdlib"): "shaderlang/stdlib",
        }
