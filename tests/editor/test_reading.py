"""Hover, symbols, inlay hints and semantic tokens."""

import pytest
from lsprotocol import types as lsp

from shaderlang.ir.attributes import ATTRIBUTES
from tests.editor.client import edited, text_at

SHADER = """import Std.Color;
option Samples: u32 = 4;
option Fog: bool = false;
/// How far light goes.
const Range = 2.5 * 4;
enum Kind { Point, Spot = 4, Sun }
/// A lamp.
struct Light
{
    /// How bright.
    power: f32,
    color: vec3,
    kind: Kind,
}
struct Loose { weights: array[f32, 2] }
struct Varyings { [builtin(position)] position: vec4, uv: vec2, [location(0)] shade: f32 }
external { light: uniform[Light], albedo: sampler2D, [binding(5)] fixed: sampler2D }
interface Shape
{
    /// In square metres.
    fn Area(self) -> f32;
}
impl Shape for Light { fn Area(self) -> f32 { return self.power; } }
/// Doubles.
fn Twice[T: Float](x: T) -> T { let sum = x + x; return sum; }
[entry(frag)]
fn Main(input: Varyings) -> vec4
{
    let texel = albedo.Sample(input.uv);
    const if (Fog)
    {
        let haze = texel.rg * 2;
    }
    for i in 0u -> Samples
        texel.a += Twice(light.Area()) * f32.Epsilon;
    return vec4(Twice(normalize(light.color)) * Range, texel.a);
}
"""


@pytest.mark.parametrize(
    ("at", "said"),
    [
        ("let §texel", ["let texel: vec4[f32]"]),
        ("* §Range", ["const Range: f32 = 10.0", "How far light goes."]),
        ("-> §Samples", ["option Samples: u32 = 4"]),
        ("§Sun", ["Sun = 5"]),
        ("self.§power", ["power: f32", "std140: offset 0, size 4, then 12 bytes of padding", "How bright."]),
        ("light.§color", ["std140: offset 16, size 12\n"]),
        ("§weights", ["std140: offset 0, size 32, stride 16", "std430: offset 0, size 8, stride 4"]),
        ("uniform[§Light]", ["struct Light\n{\n    power: f32,", "std140: size 32, alignment 16", "A lamp."]),
        ("§albedo.Sample", ["albedo: sampler2D", "set 0, binding 1"]),
        ("albedo.§Sample", ["fn Sample(point, offset: ", "The filtered colour.", "Only in the fragment stage,"]),
        ("§normalize", ["fn normalize(", "`T` is a vector of floats"]),
        ("light.§Area", ["fn Area(self) -> f32", "In square metres."]),
        ("§Twice(normalize", ["fn Twice[T: Float](x: T) -> T", "Doubles."]),
        ("return §sum", ["f32", " | ", "vec3[f32]"]),
        ("let §haze", ["let haze: vec2[f32]"]),
        ("texel.§rg", ["rg: vec2[f32]"]),
        ("for §i", ["i: u32"]),
        ("f32.§Epsilon", ["Epsilon: f32 = 1.19"]),
        ("§vec3,", ["vec3[f32]"]),
        ("builtin(§position)", ["An output of the vertex", "`vec4[f32]`"]),
        ("[§entry", ["entry point"]),
        ("Std.§Color", ["module Std.Color"]),
    ],
)
def test_hover(editor, at, said):
    answer = editor.open(SHADER.replace(at.replace("§", ""), at, 1)).ask("hover")
    assert [each for each in said if each not in answer.contents.value + "\n"] == [], answer.contents.value
    assert at.partition("§")[2].startswith(text_at(SHADER, answer.range))


def test_hover_shows_the_value_from_settings_and_no_offset_for_a_varying(editor):
    editor.configure(options={"Samples": 16})
    assert "= 16" in editor.open(SHADER.replace("-> Samples", "-> §Samples")).ask("hover").contents.value
    assert "offset" not in editor.open(SHADER.replace("input.uv", "input.§uv")).ask("hover").contents.value
    assert editor.open(SHADER.replace("A lamp", "A §lamp")).ask("hover") is None


def test_every_attribute_is_explained():
    assert all(attribute.help.endswith(".") for attribute in ATTRIBUTES.values())


def test_document_symbols_nest(editor):
    symbols = editor.open(SHADER).ask("documentSymbol")
    tree = {each.name: [child.name for child in each.children or ()] for each in symbols}
    assert list(tree)[:6] == ["Samples", "Fog", "Range", "Kind", "Light", "Loose"]
    assert (tree["Kind"], tree["impl Shape for Light"], tree["albedo"]) == (["Point", "Spot", "Sun"], ["Area"], [])
    assert (symbols[-1].kind, text_at(SHADER, symbols[-1].selection_range)) == (lsp.SymbolKind.Function, "Main")


def test_workspace_symbols_are_found_in_closed_files(editor):
    editor.write("deep/Sky.sl", "fn SkyColor(skyCover: f32) { }\nfn Other() { }")
    found = editor.connection.request(lsp.WORKSPACE_SYMBOL, lsp.WorkspaceSymbolParams("skyco"))
    assert editor.places(each.location for each in found) == ["deep/Sky.sl: fn «SkyColor»(skyCover: f32) { }"]


def test_inlay_hints_give_types_locations_and_bindings(editor):
    hints = editor.open(SHADER).ask("inlayHint")
    shown = edited(SHADER, [lsp.TextEdit(lsp.Range(each.position, each.position), f"«{each.label}»") for each in hints])
    expected = [
        "const Range«: f32» =",
        "position: vec4, «[location(1)]»uv: vec2, [location(0)] shade",
        "{ «[set(0), binding(0)]»light: uniform[Light], «[set(0), binding(1)]»albedo: sampler2D, [binding(5)] fixed",
        "let sum = x",
        "-> «[location(0)]»vec4",
        "let texel«: vec4[f32]» =",
        "for i«: u32» in",
    ]
    assert [each for each in expected if each not in shown] == [], shown


def colours(editor):
    """The text of each token, with its type and modifiers."""
    legend = editor.connection.capabilities.semantic_tokens_provider.legend
    data, found = editor.ask("semanticTokens/full").data, []
    line = column = 0
    for down, right, length, type, bits in zip(*[iter(data)] * 5):
        line, column = line + down, right if down else column + right
        text = text_at(
            editor.text(editor.current), lsp.Range(lsp.Position(line, column), lsp.Position(line, column + length))
        )
        modifiers = [word for bit, word in enumerate(legend.token_modifiers) if bits >> bit & 1]
        found.append((text, " ".join([legend.token_types[type], *modifiers])))
    return found


def test_semantic_tokens_follow_meaning(editor):
    editor.open(SHADER.replace("    let texel", "    /* 🌈 */ let texel"))
    assert {
        ("Color", "namespace declaration"),
        ("Range", "variable readonly"),
        ("Light", "struct"),
        ("Spot", "enumMember declaration"),
        ("power", "property"),
        ("T", "typeParameter"),
        ("input", "parameter"),
        ("texel", "variable declaration"),
        ("Sample", "method defaultLibrary"),
        ("normalize", "function defaultLibrary"),
        ("builtin", "decorator"),
    } <= set(colours(editor))


SWITCHED = """option On: bool = false;
struct S { [cond(On)] a: f32, b: f32 }
external { [cond(On)] image: sampler2D }
[cond(On)] fn Gone() { }
const if (On) { const Top = 1; } else { const Top = 2; }
fn Sized[const N: u32]() -> u32 { const if (N > 1) return 8; else return 9; }
[export] fn F() -> u32
{
    const if (On)
    {
        Gone();
    }
    if (!On)
        return Sized[1]() + Sized[2]();
    return const_select(On, 5, 6);
}
"""


def test_code_that_options_turn_off_is_dimmed(editor):
    def dimmed():
        return [text for text, colour in colours(editor) if colour == "comment inactive"]

    editor.open(SWITCHED)
    assert dimmed() == ["a: f32", "image: sampler2D", "fn Gone() { }", "const Top = 1;", "{", "Gone();", "}", "5"]
    editor.configure(options={"On": True})
    assert dimmed() == ["const Top = 2;", "return Sized[1]() + Sized[2]();", "6"]
