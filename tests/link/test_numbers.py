"""The bindings and locations that a shader is given, as its reflection tells them."""

import json

import pytest

from shaderlang.cli import main
from tests.support.marked import split_files

MAIN = "\n[entry(comp), workgroup(1)] fn Main() { %s }\n"
EMPTY = MAIN % ""
NZSL = '[nzsl_version("1.1")] module;\n'
LIBRARY = """// file: Lib.sl
external { unreached: storage[f32], reached: storage[f32] }
[export] fn Touch() { reached = 1; }
"""
SHARED = """// file: Frame.sl
[export, set(1)] external Frame { time: uniform[f32], sky: sampler_cube }
"""


@pytest.fixture
def reflect(tmp_path, capsys):
    def run(text):
        for name, content in split_files(text).items():
            (tmp_path / name).write_text(content)
        assert main(["reflect", str(tmp_path / "main.sl")]) == 0
        return json.loads(capsys.readouterr().out)

    return run


BINDINGS = {
    "explicit ones first": (
        "external { a: sampler2D, [binding(0)] b: sampler2D, c: sampler2D }" + EMPTY,
        "a=0.1 b=0.0 c=0.2",
    ),
    "sets": ("[set(2)] external { a: sampler2D, [set(1)] b: sampler2D, c: sampler2D }" + EMPTY, "a=2.0 b=1.0 c=2.1"),
    "an array takes one": (
        "external { a: array[sampler2D, 3], b: dyn_array[sampler2D], c: sampler2D }" + EMPTY,
        "a=0.0 b=0.1 c=0.2",
    ),
    "in NZSL mode the lowest free run": (
        NZSL + "external { a: array[sampler2D, 3], [binding(1)] b: sampler2D, c: sampler2D }" + EMPTY,
        "a=0.2 b=0.1 c=0.0",
    ),
    "a removed external spends its number": ("external { [cond(false)] a: sampler2D, b: sampler2D }" + EMPTY, "b=0.1"),
    "but frees an explicit one": ("external { [cond(false), binding(0)] a: sampler2D, b: sampler2D }" + EMPTY, "b=0.0"),
    "a removed block takes none": (
        "[cond(false)] external { a: sampler2D } external { b: sampler2D }" + EMPTY,
        "b=0.0",
    ),
    "nor does a push constant": ("external { p: push_constant[f32], a: sampler2D }" + EMPTY, "a=0.0"),
    "imports first, and only what is reached": (
        "import Lib; external { own: sampler2D }" + MAIN % "Lib.Touch();" + LIBRARY,
        "reached=0.0 own=0.1",
    ),
    "dead code counts": (
        "import Lib; external { own: sampler2D }" + MAIN % "if (false) Lib.Touch();" + LIBRARY,
        "reached=0.0 own=0.1",
    ),
    "an imported name counts": (
        "import Touch from Lib; external { own: sampler2D }" + EMPTY + LIBRARY,
        "reached=0.0 own=0.1",
    ),
    "an imported module alone does not": ("import Lib; external { own: sampler2D }" + EMPTY + LIBRARY, "own=0.0"),
    "an exported block is whole": ("import Frame from Frame;" + EMPTY + SHARED, "Frame_time=1.0 Frame_sky=1.1"),
}


@pytest.mark.parametrize("name", BINDINGS)
def test_bindings(name, reflect):
    text, expected = BINDINGS[name]
    bound = [each for each in reflect(text)["resources"] if each.get("binding") is not None]
    assert {f"{each['name']}={each['set']}.{each['binding']}" for each in bound} == set(expected.split())


@pytest.mark.parametrize(
    ("top", "parameters", "expected"),
    [
        ("", "a: f32, [location(0)] b: f32, c: f32", [1, 0, 2]),
        ("", "m: mat3, [location(1)] b: f32, c: f32", [2, 1, 0]),
        ("", "a: array[mat2, 2], d: vec3[f64], e: vec2[f64], f: f32", [0, 4, 6, 7]),
        ("struct I { a: f32, b: mat2 } struct O { x: f32, i: I, y: f32 }", "o: O, z: f32", [0, 1, 2, 4, 5]),
        (NZSL + "struct S { ignored: f32, [location(3)] a: f32 }", "s: S", [3]),
    ],
)
def test_locations(top, parameters, expected, reflect):
    (entry,) = reflect(f"{top}\n[entry(frag)] fn Main({parameters}) {{ }}")["entry_points"]
    assert [each["location"] for each in entry["inputs"]] == expected


def test_only_an_imported_entry_point_joins_the_program(reflect):
    library = "[export, entry(vert)] fn A() -> vec4 { return vec4(0); }\n[export, entry(frag)] fn B() { }"
    for statement, names in [("import A from Lib;", {"A"}), ("import * from Lib;", {"A", "B"}), ("import Lib;", set())]:
        found = reflect(f"{statement}{EMPTY}// file: Lib.sl\n{library}")["entry_points"]
        assert {each["name"] for each in found} == {"Main", *names}
