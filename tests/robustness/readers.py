"""The readers of text, each with what must hold of it for any bytes."""

import shaderlang.syntax.recovery  # noqa: F401  (imported now, so that a fuzzer can instrument it)
from shaderlang import limits
from shaderlang.project.config import read_project
from shaderlang.project.mistakes import ProjectError
from shaderlang.source import Source
from shaderlang.syntax.parser import parse
from tests.robustness.mutation import check_located, corpus

PROJECT = b"""[build]
out = "build/shaders"
include = ["modules"]
targets = ["spv", "glsl"]
bindings = ["c"]
embed = true
glsl_version = 450

[[shader]]
source = "materials/*.sl"
link = true
options = { MaxLights = 8, Tint = [1.0, 0.5], Curve = "Aces" }
variants = { HasNormalMap = [false, true], Cascades = [1, 4] }
where = "!(DepthPass && HasNormalMap)"

[[shader]]
source = "post.sl"
variants = "all"
"""


def read_source(content, _folder):
    with limits.deep_stack:
        check_located(parse(Source("fuzzed.sl", content)).errors)


def read_settings(content, folder):
    path = folder / "shc.toml"
    path.write_bytes(content)
    try:
        read_project(str(path))
    except ProjectError as error:
        check_located([error.diagnostic()])


READERS = {"syntax": read_source, "project": read_settings}
SEEDS = {"syntax": lambda: [text.encode()[:600] for texts in corpus() for text in texts], "project": lambda: [PROJECT]}
