"""Puts the grammars, their parse tables, the standard library, bytecode and any compiled code into the wheel."""

import os
import runpy
import sys
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundleHook(BuildHookInterface):
    def native_build(self):
        """The names of `native_build.py`, if the compiled build is asked for."""
        wanted = os.environ.get("SHADERLANG_NATIVE", "")
        if wanted not in ("", "0", "1"):
            sys.exit(f"error: SHADERLANG_NATIVE is 0 or 1, not {wanted!r}")
        return runpy.run_path(os.path.join(self.root, "scripts", "native_build.py")) if wanted == "1" else None

    def dependencies(self):
        return native["REQUIREMENTS"] if (native := self.native_build()) else []

    def initialize(self, version, build_data):
        native = self.native_build()
        if version == "editable":
            if native:
                sys.exit("error: an editable install runs the source; leave out `-e`, or SHADERLANG_NATIVE=1")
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
        if native:
            build_data["force_include"] |= native["build"](root, Path(self.scratch.name))
            build_data |= {"pure_python": False, "infer_tag": True}
        self.freeze(root, build_data["force_include"])

    def freeze(self, root, included):
        """Add the bytecode that `shc` imports from: all but the rare commands, and what compiled code replaces."""
        from shaderlang import frozen
        from shaderlang.project.inputs import compiler_digest

        compiled = {place.partition(".")[0] + ".py" for place in included.values() if place.endswith(".so")}
        paths = {path.relative_to(root).as_posix() for path in (root / "shaderlang").rglob("*.py")}
        wanted = [path for path in paths - compiled if path.split("/")[1] not in ("editor", "glsl", "gpu", "live")]
        bytecode = Path(self.scratch.name, frozen.FILE_NAME)
        bytecode.write_bytes(frozen.freeze(self.root, wanted, compiler_digest()))
        included[str(bytecode)] = f"shaderlang/{frozen.FILE_NAME}"
