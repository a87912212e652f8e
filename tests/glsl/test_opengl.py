"""The numbers that OpenGL leaves to its linker, and Shadertoy."""

from pathlib import Path

import pytest

import shaderlang
from shaderlang.cli import main

HERE = Path(__file__).parent


def bindings(shader):
    return {each["name"]: each["binding"] for each in shader.reflection["resources"]}


def test_the_files_of_one_stem_meet_and_do_not_collide(imported):
    result = imported(
        """
        #include "camera.h"
        out mat2 turn; out vec2 uv; uniform mat4 model; uniform sampler2D height;
        void main() { turn = mat2(1); uv = vec2(1); gl_Position = view * model * texture(height, uv); }
        // file: a.fs
        in vec2 uv; out vec4 color; uniform vec4 tint;
        uniform sampler2D height;
        layout(binding = 0) uniform sampler2D albedo;
        layout(binding = 0) uniform Lights { vec4 sun; };
        void main() { color = tint * sun * texture(height, uv) * texture(albedo, uv); }
        // file: b.vs
        #include "camera.h"
        layout(binding = 1) uniform sampler2D other;
        void main() { gl_Position = view * texture(other, vec2(0)); }
        // file: camera.h
        layout(std140) uniform Camera { mat4 view; };
        """,
        "a.vs",
    )
    assert "[location(2)] uv" in result.files["a_vs.sl"] and "[location(2)] uv" in result.files["a_fs.sl"]
    vertex, fragment, other = [bindings(result.compile(name)) for name in ("a_vs.sl", "a_fs.sl", "b_vs.sl")]
    assert vertex.pop("height") == fragment["height"] and fragment["albedo"] == 0
    assert len({*vertex.values(), *fragment.values()}) == len(vertex) + len(fragment)
    assert vertex["camera"] == other["camera"] != other["other"] == 1
    assert any("`uv` 2" in each.message for each in result.said("glsl-changed"))


def test_the_instance_does_not_count_the_base(imported):
    result = imported("void main() { gl_Position = vec4(gl_InstanceID); }", "a.vs")
    assert "vec4(instance_index - base_instance)" in result.files["a_vs.sl"]


def test_atomic_counters_are_a_buffer(imported):
    result = imported("""
        layout(binding = 2, offset = 4) uniform atomic_uint used;
        layout(location = 0) out uvec3 numbers;
        void main()
        {
            numbers = uvec3(atomicCounterIncrement(used), atomicCounterDecrement(used), atomicCounter(used));
        }
    """)
    assert "[offset(4)] used: atomic[u32]" in result.files["a_frag.sl"]
    assert "counters2.used.Add(1), counters2.used.Sub(1) - 1, counters2.used.Load()" in result.files["a_frag.sl"]
    assert bindings(result.compile("a_frag.sl")) == {"counters2": 2}


@pytest.mark.full
def test_a_shadertoy_is_drawn_the_right_way_up(tmp_path):
    from PIL import Image

    (tmp_path / "toy.glsl").write_text(
        "void mainImage(out vec4 color, in vec2 at) { color = vec4(step(0.5, at / iResolution.xy), iTime, 0); }"
    )
    (tmp_path / "toy.sl").write_text(shaderlang.import_glsl(tmp_path / "toy.glsl")["toy.sl"])
    assert main(["preview", str(tmp_path / "toy.sl"), "--size", "16x16", "-o", str(tmp_path / "toy.png")]) == 0
    image = Image.open(tmp_path / "toy.png").convert("RGBA")
    assert [image.getpixel(at) for at in [(2, 13), (13, 2)]] == [(0, 0, 255, 255), (255, 255, 255, 255)]


def test_vulkan_is_not_defined_for_a_file_that_it_would_refuse(imported):
    text = "out int n;\nvoid main()\n{\n#ifdef VULKAN\nn = 1;\n#else\nn = 2;\n#endif\n}"
    assert "return 2;" in imported(text).files["a_frag.sl"]
    assert "return 1;" in imported(f"layout(location = 0) {text}").files["a_frag.sl"]
