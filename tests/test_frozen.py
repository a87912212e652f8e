import shutil
import subprocess
import sys
from pathlib import Path

import shaderlang
from shaderlang import frozen

ROOT = Path(__file__).parents[1]


def test_shc_runs_the_frozen_bytecode_and_finds_the_other_modules_as_usual(tmp_path):
    for folder in ("shaderlang", "grammar", "stdlib"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    paths = ["shaderlang/compiler.py", "shaderlang/link/__init__.py", "shaderlang/link/linker.py"]
    (tmp_path / "shaderlang" / frozen.FILE_NAME).write_bytes(frozen.freeze(str(ROOT), paths, "digest"))
    for path in paths:
        (tmp_path / path).write_text("raise SystemExit(9)")
    sample = ROOT / "samples" / "material.sl"
    command = [sys.executable, "-S", "-m", "shaderlang", "compile", sample]

    assert subprocess.run(command, cwd=tmp_path).returncode == 0
    assert (tmp_path / "material.spv").read_bytes() == shaderlang.compile_file(sample).code
    (tmp_path / "shaderlang" / frozen.FILE_NAME).unlink()
    assert subprocess.run(command, cwd=tmp_path).returncode == 9
