"""The other compilers, on the same material."""

import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

from benchmarks.processes import UBER
from tests.judges.installation import installed

TWIN = [UBER / "glsl" / "uber.vert", UBER / "glsl" / "uber.frag"]


class Compiled(NamedTuple):
    seconds: float
    size: int


class Libshaderc:
    """A small C program around the library, which counts only the time of its compiles."""

    def __init__(self, folder):
        self.program, libraries = folder / "libshaderc", installed("lib")
        paths = [f"-I{installed('include')}", f"-L{libraries}", f"-Wl,-rpath,{libraries}"]
        source = Path(__file__).with_name("libshaderc.c")
        subprocess.run(["cc", "-O2", source, "-o", self.program, *paths, "-lshaderc"], check=True)

    def compile(self, variants):
        """Each variant's two stages, in one process. The first pays for the library's tables of builtins."""
        lines = [" ".join(f"{name}={int(value)}" for name, value in options.items()) + "\n" for options in variants]
        report = subprocess.check_output([self.program, *TWIN], input="".join(lines), text=True)
        return [Compiled(float(seconds), int(size)) for seconds, size in map(str.split, report.splitlines())]


def nzslc_command(nzslc, folder):
    """The material is in NZSL mode, so `nzslc` needs only its own extension on the files."""
    sources = shutil.copytree(UBER / "sl", folder / "nzsl")
    for path in list(sources.rglob("*.sl")):
        path.rename(path.with_suffix(".nzsl"))
    return [nzslc, sources / "uber.nzsl", "--compile=spv", "--module", sources / "Bench", "--output", folder]
