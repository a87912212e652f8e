"""Writes the parser into src/ from grammar.js, by the pinned tree-sitter: `python editors/tree-sitter/generate.py`."""

import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
INSTALLER = HERE.parents[1] / "scripts" / "judges" / "tree-sitter"


def generate():
    programs = subprocess.run([INSTALLER], stdout=subprocess.PIPE, text=True, check=True).stdout.strip()
    (HERE / "src" / "tree_sitter").mkdir(exist_ok=True)
    # Each file is moved into place whole, since tests that run side by side all do this.
    with tempfile.TemporaryDirectory(dir=HERE / "src") as folder:
        # `reserved` needs version 15 of the parser's format.
        command = [f"{programs}/tree-sitter", "generate", "--abi", "15", "--js-runtime", "native", "--output", folder]
        subprocess.run(command, cwd=HERE, check=True)
        for name in ("parser.c", "tree_sitter/parser.h", "grammar.json"):
            Path(folder, name).replace(HERE / "src" / name)


if __name__ == "__main__":
    generate()
