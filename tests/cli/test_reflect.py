"""`shc reflect` and `shc layout`, and the pages of the manual about them."""

import json
import re

import pytest

from shaderlang.cli import main
from tests.reflect import hosts

MODULE = """
    option Lights: u32 = 2;
    struct Light { frame: mat3, on: bool }
    struct Scene { exposure: f32, lights: array[Light, Lights] }
    struct List { count: u32, items: dyn_array[vec3] }
    external { scene: uniform[Scene], [set(1)] list: storage[List], push: push_constant[vec2], image: sampler2D }
"""


def examples(language, page="reflection"):
    text = (hosts.ROOT / f"docs/{page}.md").read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.M | re.S)


@pytest.fixture
def shc(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    files = {"glow.sl": examples("sl")[0], "module.sl": MODULE, "bad.sl": "struct S { x: Missing }", "empty.sl": ""}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    return lambda line: (main(line.split() if isinstance(line, str) else line), *capsys.readouterr())


def test_reflects_a_module_without_entry_points(shc):
    status, output, _ = shc("reflect module.sl -D Lights=3")
    data = hosts.validate(json.loads(output))
    assert (status, data["entry_points"], data["resources"][0]["size"]) == (0, [], 208)


@pytest.mark.parametrize("format", ["json", "c", "rust", "python"])
def test_a_file_gets_what_standard_output_would(shc, format, tmp_path):
    assert shc(f"reflect module.sl --format {format} -o out/made")[:2] == (0, "")
    assert (tmp_path / "out/made").read_text() == shc(f"reflect module.sl --format {format}")[1]
    assert shc(f"reflect empty.sl --format {format}")[0] == 0


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("reflect bad.sl -o empty.sl", 1, "Missing"),
        ("layout bad.sl", 1, "Missing"),
        ("layout glow.sl -D Nope", 1, "no option `Nope`"),
        ("reflect missing.sl", 2, "cannot read"),
        ("reflect glow.sl -o ./glow.sl", 2, "would overwrite a source"),
        ("reflect glow.sl -o glow.sl/inside", 2, "cannot write"),
    ],
)
def test_a_failure_says_why_and_changes_nothing(shc, line, status, message, tmp_path):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = shc(line)
    assert result[:2] == (status, "") and message in result[2]
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_layout_shows_nesting_and_padding(shc):
    assert shc("layout module.sl")[1].splitlines() == [
        "scene: uniform[Scene], set 0, binding 0, std140, 144 bytes (60 of padding)",
        "  offset  size  member       type",
        "       0     4  exposure     f32",
        "       4    12  (padding)",
        "      16   128  lights       array[Light, 2]  stride 64",
        "      16    48    frame      mat3[f32]        column stride 16 (4 of padding)",
        "      64     4    on         bool",
        "      68    12    (padding)",
        "",
        "list: storage[List], set 1, binding 0, std430, 16 bytes (12 of padding), then 16 bytes for each element",
        "  offset  size  member     type",
        "       0     4  count      u32",
        "       4    12  (padding)",
        "      16   ...  items      dyn_array[vec3[f32]]  stride 16 (4 of padding)",
        "",
        "push: push_constant[vec2[f32]], std430, 8 bytes",
        "  offset  size  member  type",
        "       0     8  push    vec2[f32]",
    ]
    assert shc("layout empty.sl")[1] == "There are no buffers.\n"


def test_layout_shows_vertex_buffers(shc):
    assert shc(["layout", str(hosts.ROOT / "samples/game/sprites/sprite.sl")])[1].split("\n\n")[2].splitlines() == [
        "Sprites_vert.corner: vertex buffer 0, 4 bytes for each vertex",
        "  offset  size  member     type",
        "       0     2  at         unorm8x2  location 0",
        "       2     2  (padding)",
    ]


@pytest.mark.full
def test_the_examples_of_the_manual(shc, tmp_path):
    command, _, output = examples("console")[0].partition("\n")
    assert shc(command.removeprefix("$ shc "))[1] == output
    assert shc("reflect glow.sl --format c -o glow.h")[0] == 0
    assert shc(["build", str(hosts.ROOT / "samples/game"), "-o", str(tmp_path), "--no-cache", "-j", "1"])[0] == 0
    program = """
        #include <stdio.h>
        int main(void) {
            float mapped[16];
            uint32_t binding = fill(mapped);
            printf("%u %g %g %x", binding, mapped[0], mapped[12], *(const uint32_t *)additive_fragment()->code);
            return 0;
        }
    """
    assert hosts.run_c(tmp_path, "\n".join([*examples("c", "bindings"), program])) == "0 40 0.5 7230203"
