"""Writes the parser from grammar.js: `python editors/tree-sitter/generate.py`.

The result is committed, since Helix and Zed compile a parser but do not generate one.
"""

import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
INSTALLER = HERE.parents[1] / "scripts" / "judges" / "tree-sitter"
#: Of the generator's files, those that editors read, and the notice that each starts with. JSON can have none.
NOTICES = {
    "parser.c": "// Made by editors/tree-sitter/generate.py from grammar.js; change that instead.\n",
    "tree_sitter/parser.h": "// Written by tree-sitter's generator, under its MIT licence; do not change it.\n",
    "grammar.json": "",
}


def files():
    programs = subprocess.run([INSTALLER], stdout=subprocess.PIPE, text=True, check=True).stdout.strip()
    with tempfile.TemporaryDirectory() as folder:
        # `reserved` needs version 15 of the parser's format.
        command = [f"{programs}/tree-sitter", "generate", "--abi", "15", "--js-runtime", "native", "--output", folder]
        subprocess.run(command, cwd=HERE, check=True)
        return {
            HERE / "src" / name: notice + Path(folder, name).read_text(encoding="utf-8")
            for name, notice in NOTICES.items()
        }


if __name__ == "__main__":
    for path, text in files().items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
