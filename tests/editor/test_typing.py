"""Completion and signature help, mostly in code that does not parse."""

from contextlib import closing

import pytest
from lsprotocol import types as lsp

from tests.editor.client import Connection, Editor, edited

PRELUDE = """import Std.Color;
import Lib;
option Off: bool = false;
enum Kind { Point, Sun }
struct Light { power: f32, color: vec3 }
[cond(Off)] struct Gone { ghost: f32 }
interface Shape { fn Area(self) -> f32; }
impl Light { fn New(power: f32) -> Light { return Light(power: power); } fn Dim(self, by: f32, floor: f32) { } }
external Scene { lights: uniform[array[Light, 4]], albedo: sampler2D }
"""
LIBRARY = "/// Doubles.\n[export] fn Twice(x: f32) -> f32 { return x * 2; }\n[export] const Two = 2;\nconst Hidden = 1;"


def labels(editor, text):
    editor.write("Lib.sl", LIBRARY)
    return [each.label for each in editor.open(text).ask("completion").items]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("fn F(light: Light) { light.§ }", "power color Dim"),
        ("fn F(light: Light) { let x = light.§", "power color Dim"),
        ("fn F(light: Light) { let x = max(1, light.po§\n let y = 2; }", "power color Dim"),
        ("fn F() { let made = Light.New(1); if (made.§) { } }", "power color Dim"),
        ("fn F() { for each in Scene.lights { each.§ } }", "power color Dim"),
        ("fn F(i: i32) { Scene.lights[i + 1].§ }", "power color Dim"),
        ("impl Light { fn G(self) { self.§ } }", "power color Dim G"),
        ("fn F() { Scene.§ }", "lights albedo"),
        ("fn F() { Scene.lights.§ }", "Size"),
        ("fn F() { Light.§ }", "New Dim"),
        ("const K = Kind.§", "Point Sun"),
        ("const K = Lib.§", "Twice Two"),
        ("const K = u32.§", "Max Min"),
        ("fn F(v: vec2) { let w = (v * 2).§ }", "x y xy r g rg"),
        ("fn F(v: vec2) { v.yx§ }", "x y xy r g rg yx yxx yxy"),
        ("fn F() { const if (Off) { let c = Scene.lights[0].color.xy; c.§ } }", "x y xy r g rg"),
        ("[cond(Off)] fn F(gone: Gone) { gone.§ }", "ghost"),
        ("fn Unused[S: Shape](shape: S) { shape.§ }", "Area"),
        ("[layout(§)] struct S { }", "std140 std430 scalar"),
        ("import Two, § from Lib;", "Twice"),
        ("fn F() { // light.§\n }", ""),
        ("fn F() { /* § */ }", ""),
        ('[tag("§', ""),
        ("const K = 1.§", ""),
        ("fn F() { let § }", ""),
    ],
)
def test_exactly_these_are_offered(editor, text, expected):
    assert labels(editor, PRELUDE + text) == expected.split()


@pytest.mark.parametrize(
    ("text", "offered", "withheld"),
    [
        ("fn F(p: f32) { let a = 1; { let b = 2; } § let c = 3; }", "a p Light Color normalize vec3 while", "b c"),
        ("fn F(p: f32) { let a = 1;\n §", "a p", "power"),
        ("fn F(p: f32) { }\nconst K = §", "F Kind", "p"),
        ("fn F() { Scene.albedo.§ }", "Sample SampleLevel Size", "Write x"),
        ("fn F() { let l = Light(power: 1, §); }", "color: normalize", "power:"),
        ("[§", "entry layout", "normalize"),
        ("struct S { [location(0)] [cond(Off), in§] a: f32 }", "interp", "normalize"),
        ("struct S { a: f32, [§", "location blend", "entry binding"),
        ("external { [§] a: sampler2D }", "binding set", "location entry"),
        ("[§]\nstruct S { a: f32 }", "layout export", "entry location"),
        ("fn F() { if (Off) { [§", "unroll", "entry location"),
        ("fn F(a: f32, [§", "builtin per_instance", "entry unroll"),
        ("fn F() -> [§", "location blend", "per_instance"),
        ("pipeline P() { vert { [§", "interp unroll", "cull"),
        ("pipeline P() { vert { } [§", "early_fragment_tests", "unroll"),
        ("struct S { [blend(§", "src dst lerp", "entry"),
        ("struct S { [blend(1 - src.§", "a rgb", "dst"),
        ("fn F([builtin(§", "position vertex_index", "entry normalize"),
        ("[cond(§)] fn F() { }", "Off", "entry"),
        ("fn F(i: i32) { Scene.lights[§] }", "i", "entry"),
        ("import §", "Lib Std.Color", "main normalize"),
        ("import Twice from §", "Lib", "Twice"),
    ],
)
def test_these_are_among_the_offered(editor, text, offered, withheld):
    found = set(labels(editor, PRELUDE + text))
    assert set(offered.split()) <= found and not set(withheld.split()) & found


def test_a_module_replaces_the_whole_path(editor):
    (item,) = [each for each in editor.open("import Std.Co§").ask("completion").items if each.label == "Std.Color"]
    assert edited("import Std.Co", [item.text_edit]) == "import Std.Color"


def test_an_item_has_its_signature_and_documentation(editor):
    editor.write("Lib.sl", LIBRARY)
    item = editor.open(PRELUDE + "const K = Lib.§").ask("completion").items[0]
    assert (item.detail, item.documentation.value) == ("fn Twice(x: f32) -> f32", "Doubles.")


def test_a_bracket_opens_the_list_only_for_attributes(editor):
    context = lsp.CompletionContext(lsp.CompletionTriggerKind.TriggerCharacter, "[")
    assert not editor.open("const K = a[§").ask("completion", context=context).items
    assert editor.open("[§").ask("completion", context=context).items


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("fn F() { Lib.Twice(§ }", "fn Twice(«x: f32») -> f32"),
        ("fn F() { vec2(1, §", "vec2[f32](x: f32, «y: f32»)"),
        ("fn F() { mat2(§", "mat2[f32](«column0: vec2[f32]», column1: vec2[f32])"),
        ("fn F(l: Light) { l.Dim(max(1, 2), §", "fn Dim(by: f32, «floor: f32»)"),
        ("fn F(l: Light) { Light.Dim(l, §); }", "fn Dim(self, «by: f32», floor: f32)"),
        ("fn F() { let l = Light(color: vec3(1) * (§", "Light(power: f32, «color: vec3»)"),
        ("fn F() { let l = Light(color: §", "Light(power: f32, «color: vec3»)"),
        (
            "fn F() { Scene.albedo.SampleLevel(vec2(0, 1), § }",
            "fn SampleLevel(point, «level», offset: vec2[i32] = vec2(0, 0))",
        ),
        ("fn F() { let a = dot(vec2(1), (1 + §", "fn dot(a: T, «b: T») -> S"),
        ("fn F() { Lib.Twice(1)§ }", None),
        ("fn F(§) { }", None),
    ],
)
def test_signature_help(editor, text, expected):
    editor.write("Lib.sl", LIBRARY)
    shown = help = editor.open(PRELUDE + text).ask("signatureHelp")
    if help:
        label = help.signatures[0].label
        start, end = help.signatures[0].parameters[help.active_parameter].label
        shown = f"{label[:start]}«{label[start:end]}»{label[end:]}"
    assert shown == expected


def test_a_name_is_known_in_a_statement_that_does_not_parse(editor):
    editor.write("Lib.sl", LIBRARY)
    editor.open(PRELUDE + "fn F() { let a = Lib.Tw§ice(")
    assert "Doubles." in editor.ask("hover").contents.value
    assert "«Twice»" in editor.places(editor.ask("definition"))[0]
    assert "p: f32" in editor.open("fn F(p: f32) { let a = (p§ + ; }").ask("hover").contents.value
    assert editor.open("fn F(p: f32) { let a = (1 /* p§ */ + ; }").ask("hover") is None


def test_a_client_without_capabilities_gets_the_plain_forms(tmp_path):
    with closing(Connection(client_name=None)) as connection:
        editor = Editor(connection, tmp_path).open("struct S { a: f32, b: u32 }\nconst K = S(§")
        assert [each.label for each in editor.ask("signatureHelp").signatures[0].parameters] == ["a: f32", "b: u32"]
        symbols = [(each.container_name, each.name) for each in editor.ask("documentSymbol")]
        assert symbols[:3] == [(None, "S"), ("S", "a"), ("S", "b")]
