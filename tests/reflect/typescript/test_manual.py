"""The examples of docs/web.md are of the project that it shows, and pass `tsc`."""

import re

from shaderlang.cli import main
from tests.reflect import hosts
from tests.reflect.typescript import tools
from tests.support import projects

GIVEN = """
    import * as shaders from "./shaders.js";
    declare const adapter: GPUAdapter, buffer: GPUBuffer, view: GPUTextureView, sampler: GPUSampler;
    declare const gl: WebGL2RenderingContext, glBuffer: WebGLBuffer, glTexture: WebGLTexture, glSampler: WebGLSampler;
"""


def test_the_examples_pass_tsc(tmp_path):
    page = (hosts.ROOT / "docs/web.md").read_text(encoding="utf-8")
    (project,), examples = (re.findall(rf"```{language}\n(.*?)```", page, re.S) for language in ("toml", "ts"))
    sprite = (hosts.ROOT / "samples/game/sprites/sprite.sl").read_text()
    projects.write(tmp_path, {"shc.toml": project, "sprite.sl": sprite})
    assert main(["build", str(tmp_path / "shc.toml"), "-j", "1"]) == 0
    (bindings,) = tmp_path.rglob("shaders.ts")
    files = {"examples.ts": GIVEN + "".join(examples)}
    assert len(examples) == 4
    assert tools.compile_all(bindings.parent, files, module="es2022", noUnusedLocals=False) == ""
