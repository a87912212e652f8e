"""Overloads, operators, named arguments, interfaces, pipelines, settings and blocks, through every feature."""

import re

import pytest
from lsprotocol import types as lsp

from shaderlang import Compiler
from shaderlang.source import Source
from shaderlang.syntax.format import format_source
from tests.editor.client import edited
from tests.editor.test_navigation import OFF, renamed

HALF = "fn Half(x: i32) -> i32 { return x / 2; }\nfn Half(x: f32, by: f32 = 2) -> f32 { return x / by; }\n"
COMPLEX = """struct C { re: f32 }
impl C
{
    [operator("+")] fn Plus(self, b: C) -> C { return C(self.re + b.re); }
    [operator("+")] fn Plus(self, b: f32) -> C { return C(self.re + b); }
    [operator("-")] fn Negated(self) -> C { return C(-self.re); }
    [operator("==")] fn Equals(self, b: C) -> bool { return true; }
}
"""
PASSES = """[export] struct Light { power: f32 }
[export] interface Material
{
    /// Whether back faces are drawn.
    const TwoSided: bool = false;
    alias Extra = f32;
    fn Albedo(uv: vec2) -> vec3;
}
option Surface: Material;
option Fog: bool = false;
[export, cull(const_select(Surface.TwoSided, none, back))]
pipeline Forward(uv: vec2) { vert { return vec4(uv, 0, 1); } frag { let c = Surface.Albedo(uv); return vec4(c, 1); } }
[export] pipeline Flat[M: Material](uv: vec2) { vert { return vec4(M.Albedo(uv), 1); } }
"""
BRICK = """import * from Passes;
struct Brick { }
impl Material for Brick { const TwoSided: bool = true; fn Albedo(uv: vec2) -> vec3 { return uv.xyx; } }
option Surface = Brick;
"""
LAYERS = """struct Layer { albedo: sampler2D, tint: vec4 }
external { grass: block[Layer], rock: block[Layer] }
[entry(frag)] fn Main(uv: vec2) -> vec4 { return grass.tint + rock.tint * rock.albedo.Sample(uv); }
"""


@pytest.fixture
def editor(editor):
    editor.write("Passes.sl", PASSES)
    editor.write("Relay.sl", "[export] import * from Passes;\n[export] import Light as Lamp from Passes;")
    editor.write("State.sl", "[export] let counter: u32 = 0;\n[export] external { image: sampler2D }")
    return editor


def marked(editor, feature, **more):
    """What stands around each place that is given, from the start of its name."""
    return [each.partition("«")[2].replace("»", "") for each in editor.places(editor.ask(feature, **more))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (HALF + "const K = §Half(1);", "Half(x: i32)"),
        (HALF + "const K = §Half(1.0);", "Half(x: f32"),
        (HALF + "fn F(a: f32) { const if (false) { let b = a * 2; let c = §Half(b); } }", "Half(x: f32"),
        (HALF + "fn F[T](t: T, a: i32) -> i32 { return §Half(a); }", "Half(x: i32)"),
        (HALF + "fn F[T](t: T) -> f32 { return §Half(t, 3); }", "Half(x: f32"),
        (HALF + "const K = Half(1.0, §by: 3);", "by: f32 = 2"),
        (HALF + "const K = Half(§x: 1);", "x: i32"),
        (HALF + "fn F[T](t: T) -> i32 { return Half(§x: 1); }", "x: i32"),
        ("const D = 1.0; fn F(x: f32 = §D) { }", "D = 1.0"),
        (COMPLEX + "const K = C(1) §+ C(2);", "Plus(self, b: C)"),
        (COMPLEX + "const K = C(1) §+ 2;", "Plus(self, b: f32)"),
        (COMPLEX + "const K = C(1).§Plus(2);", "Plus(self, b: f32)"),
        (COMPLEX + "const K = §-C(1);", "Negated"),
        (COMPLEX + "const K = C(1) §!= C(1);", "Equals"),
        (COMPLEX + "fn F(c: C) { c §+= 1; }", "Plus(self, b: f32)"),
        (COMPLEX + "fn F[T](c: C) { c §+= c; }", "Plus(self, b: C)"),
        (COMPLEX + "fn F[T](c: C) -> f32 { return (c + c).§re; }", "re: f32"),
        ("impl vec3 { const Up = vec3(0, 1, 0); } const K = vec3.§Up;", "Up = "),
        ("impl f32 { fn Twice(self) { } } fn F[T](x: f32) { x.§Twice(); }", "Twice(self)"),
        ("interface A { } interface B { const N: u32; } fn F[T: A + B]() -> u32 { return T.§N; }", "N: u32"),
        (BRICK + "const K = Brick.§TwoSided;", "TwoSided: bool = true"),
        (BRICK + "fn F(x: Brick.§Extra) { }", "Extra = f32"),
        (BRICK + "pipeline Lit = §Flat[Brick];", "Flat[M"),
        (BRICK.replace("option ", "option §"), "Surface: Material"),
        ("import * from Relay; fn F(l: §Light) { }", "Light {"),
        ("import Lamp from Relay; fn F(l: §Lamp) { }", "Light {"),
        ("import Relay; fn F[T](l: Relay.Lamp) -> f32 { return l.§power; }", "power: f32"),
        ("import * from State; fn F[T]() { §counter = 1; }", "counter: u32"),
        ("import §image from State;", "image: sampler2D"),
        (LAYERS + "fn F[T](layer: block[Layer]) -> vec4 { return layer.§tint; }", "tint: vec4"),
        (LAYERS + "fn F() -> vec4 { let image = rock.albedo; return §image.Sample(vec2(0)); }", "image = rock"),
    ],
)
def test_definition(editor, text, expected):
    (found,) = marked(editor.open(text), "definition")
    assert found.startswith(expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (HALF + "const K = §Half(1.0);", "```sl\nfn Half(x: f32, by: f32 = 2) -> f32\n```"),
        (COMPLEX + "const K = C(1) §+ 2;", '[operator("+")] fn Plus(self, b: f32) -> C'),
        (BRICK + "const K = Brick.§TwoSided;", "const TwoSided: bool = true\n```\n\nWhether back faces are drawn."),
        (BRICK + "pipeline §Lit = Flat[Brick];", "pipeline Lit = Flat[Brick]"),
        (BRICK + "pipeline Lit = §Flat[Brick];", "pipeline Flat[M: Material](uv: vec2)"),
        (BRICK.replace("option ", "option §"), "option Surface: Material = Brick"),
        (LAYERS.replace("rock:", "§rock:"), "`rock_albedo`: set 0, binding 3"),
        (LAYERS.replace("struct ", "struct §"), "albedo: sampler2D,"),
        (LAYERS + "fn F() { let §image = rock.albedo; }", "let image: sampler2D"),
        (PASSES.replace("let c", "let §c"), "let c: vec3"),
    ],
)
def test_hover(editor, text, expected):
    assert expected in editor.open(text).ask("hover").contents.value


def test_references_keep_to_one_overload_though_a_call_is_in_doubt(editor):
    editor.open(
        HALF.replace("Half", "§Half", 1) + "const A = Half(1);\nconst B = Half(1.0);\nfn F[T](t: T) { Half(t); }"
    )
    assert marked(editor, "references", context=lsp.ReferenceContext(False)) == ["Half(1);", "Half(t); }"]


def test_references_of_a_method_have_its_operators(editor):
    editor.open(COMPLEX.replace("Plus", "§Plus", 1) + "const A = C(1) + C(2);\nconst B = A + 1;\nconst D = A.Plus(A);")
    assert marked(editor, "references", context=lsp.ReferenceContext(False)) == ["+ C(2);", "Plus(A);"]


RENAMES = {
    "overload": "fn @(x: i32) { } fn old(x: f32) { } fn F() { @(1); old(1.0); const if (false) { @(2); old(2.0); } }",
    "overloads that one call may mean": "fn @(x: i32) { } fn @(x: f32) { } fn old() { } fn F[T](t: T) { @(t); old(); }",
    "overloads that an option picks": OFF + "alias R = const_select(Off, i32, f32); fn @(x: i32) { } fn @(x: f32) { }"
    " fn F(r: R) { let s = r * 2; @(s); }",
    "twins among overloads": OFF + "[cond(Off)] fn @(x: f32) { } [cond(!Off)] fn @(x: f32) { } fn old(x: bool) { }"
    " fn F() { @(1.0); old(true); }",
    "overloaded method": "interface I { fn @(x: i32); fn old(x: f32); } struct A { }"
    " impl I for A { fn old(x: f32) { } fn @(x: i32) { } }"
    " fn G[T: I]() { T.@(1); T.old(1.0); A.@(1); } fn F() { G[A](); }",
    "parameter": "fn F(@: f32 = 1) { let y = @; } fn F(old: bool) { } fn G() { F(@: 1); F(old: true); }",
    "constant of an interface": "interface I { const @: u32 = 1; const M: u32 = Self.@; } struct A { }"
    " impl I for A { const @: u32 = 2; } fn G[T: I]() -> u32 { return T.@ + A.@; }",
    "alias of an interface": "interface I { alias @; fn F(x: Self.@); } struct A { }"
    " impl I for A { alias @ = f32; fn F(x: Self.@) { } }",
    "operator's method": 'struct C { } impl C { [operator("-")] fn @(self) -> C { return self; } } const K = -C().@();',
    "generic pipeline": "pipeline @[T](p: vec4) { vert { return p; } } pipeline Lit = @[f32];",
    "field of a block": LAYERS.replace("tint", "@"),
}


@pytest.mark.parametrize("text", RENAMES.values(), ids=RENAMES)
def test_rename_from_every_mention(editor, text):
    pieces = text.split("@")
    for index in range(1, len(pieces)):
        editor.open(f"{'old'.join(pieces[:index])}§old{'old'.join(pieces[index:])}")
        assert renamed(editor, ["main.sl"]) == {"main.sl": text.replace("@", "fresh")}


@pytest.mark.parametrize(
    "texts",
    [
        {
            "main.sl": "[export] fn @(x: i32) { } [export] fn old(x: f32) { }",
            "this.sl": "import @ from main; fn F() { @(1); }",
            "that.sl": "import old from main; fn F() { old(1.0); }",
            "both.sl": "import old{, fresh} from main; fn F() { @(1); old(1.0); }",
            "other.sl": "import old as G{, fresh as G} from main; fn F() { G(1); G(1.0); }",
            "passing.sl": "[export] import old{, fresh} from main;",
            "further.sl": "import @ from passing; fn F() { @(1); }",
        },
        {"main.sl": "[export] fn F(@: f32) { }", "user.sl": "import F as G from main; fn H(old: f32) { G(@: old); }"},
        {"main.sl": "option @: bool = true;", "user.sl": "import main; option @ = false;"},
        {"main.sl": "[export] import counter as @ from State;", "user.sl": "import * from main; fn F() { @ = 1; }"},
    ],
    ids=["one overload", "parameter", "setting", "name that is passed on"],
)
def test_rename_across_modules(editor, texts):
    """What is in braces after a name is added."""
    before = {name: re.sub(r"\{(, .*?)\}", "", text).replace("@", "old") for name, text in texts.items()}
    after = {name: re.sub(r"\{(, .*?)\}", r"\1", text).replace("@", "fresh") for name, text in texts.items()}
    for name, text in before.items():
        editor.write(name, text)
    editor.open(texts["main.sl"].replace("@", "§old"))
    assert renamed(editor, texts) == after
    for name, text in after.items():
        editor.write(name, text)
    for name in after:
        assert [each for each in Compiler().check(editor.folder / name) if each.severity == "error"] == []


@pytest.mark.parametrize(
    ("text", "offered", "withheld"),
    [
        (HALF + "const K = Half(1.0, §);", "by:", "x:"),
        ("struct S { } impl S { fn M(self, a: f32, out b: f32) { } } fn F(s: S) { s.M(b: out x, §", "a:", "self: b:"),
        ("import * from Passes; option §", "Surface Fog", "Light"),
        (BRICK + "const K = Brick.§", "TwoSided Extra Albedo", ""),
        (BRICK + "fn F(b: Brick) { b.§ }", "", "TwoSided Extra"),
        (PASSES + "fn F() { Surface.§ }", "TwoSided Extra Albedo", ""),
        ("interface A { const N: u32; } interface B { alias X; } fn F[T: A + B]() { T.§ }", "N X", ""),
        ("impl vec3 { const Up = vec3(0, 1, 0); } const K = vec3.§", "Up", ""),
        ("import Relay; const K = Relay.§", "Lamp Light Material Flat", "Fog"),
        ("import § from State;", "counter image", ""),
        (LAYERS + "fn F() { rock.§ }", "albedo tint", ""),
        (LAYERS + "fn F() { let image = rock.albedo; image.§ }", "Sample", ""),
        ('struct S { } impl S { [operator("§', "+ ==", ""),
        ("struct S { } impl S { [§", "operator", "cull"),
        ("[§\npipeline Lit = F[B];", "depth_bias stencil polygon_mode", "operator"),
        ("[stencil(§", "equal", "keep"),
        ("[stencil(equal, §", "keep", "equal"),
        ("[cull(const_select(On, §", "none back", ""),
        ("pipeline P([§", "cond", ""),
    ],
)
def test_completion(editor, text, offered, withheld):
    labels = {each.label for each in editor.open(text).ask("completion").items}
    assert set(offered.split()) <= labels and labels.isdisjoint(withheld.split())


@pytest.mark.parametrize(
    ("call", "signature", "parameter"),
    [("Half(§", 0, 0), ("Half(1.0§);", 1, 0), ("Half(1, §", 1, 1), ("Half(by: §", 1, 1)],
)
def test_signature_help_lists_overloads_and_defaults(editor, call, signature, parameter):
    help = editor.open(f"{HALF}const K = {call}").ask("signatureHelp")
    assert [each.label for each in help.signatures] == ["fn Half(x: i32) -> i32", "fn Half(x: f32, by: f32 = 2) -> f32"]
    assert (help.active_signature, help.active_parameter) == (signature, parameter)


def test_symbols_have_members_instances_and_settings(editor):
    symbols = editor.open(BRICK + "pipeline Lit = Flat[Brick];").ask("documentSymbol")
    assert [(each.name, each.kind.name, [inner.name for inner in each.children or ()]) for each in symbols[1:]] == [
        ("impl Material for Brick", "Object", ["TwoSided", "Albedo"]),
        ("Surface", "Constant", []),
        ("Lit", "Class", []),
    ]


def test_a_block_has_one_hint(editor):
    hints = [each for each in editor.open(LAYERS).ask("inlayHint") if "binding" in each.label]
    assert [(each.position.line, each.label) for each in hints] == [(1, f"[set(0), binding({n})]") for n in (0, 2)]


def test_a_library_is_checked_against_the_interface_of_its_option(editor):
    editor.open(PASSES).expect()
    editor.replace("Surface.Albedo", "Surface.Albdeo")
    editor.expect("unknown-member")
    editor.open("import * from Passes;").expect("invalid-option")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("interface Material", "interface §Material", ["Brick {", "Moss {"]),
        ("option Surface", "option §Surface", ["Brick {", "Moss {"]),
        ("fn Albedo", "fn §Albedo", ["Albedo(uv", "Albedo(at"]),
        ("M.Albedo", "M.§Albedo", ["Albedo(uv", "Albedo(at"]),
        ("const TwoSided", "const §TwoSided", ["TwoSided: bool = true"]),
        ("pipeline Flat", "pipeline §Flat", ["Lit = "]),
    ],
)
def test_implementations_are_found_in_closed_files(editor, old, new, expected):
    editor.write("brick.sl", BRICK + "pipeline Lit = Flat[Brick];")
    editor.write("moss.sl", "import Passes; struct Moss { }\nimpl Passes.Material for Moss { fn Albedo(at: vec2) { } }")
    found = marked(editor.open(PASSES.replace(old, new), "Passes.sl"), "implementation")
    assert len(found) == len(expected) and all(map(str.startswith, found, expected))


SHAPES = """[export] struct Hit { t: f32 }
[export] enum Kind { Solid, Glass }
[export] interface Shape
{
    const Sides: u32;
    const Made: Kind;
    const Tint: vec3;
    const Corners: array[vec2, 2];
    const Closed: bool = true;
    alias Data;
    fn Trace(self, data: Self.Data, far: f32 = 100) -> Hit;
    fn Touch(out t: f32);
    fn Touch(out t: u32);
}
"""


@pytest.mark.parametrize("body", [" { }", "\n{\n    const Sides: u32 = 4; // a square\n}"])
def test_the_quick_fix_makes_an_impl_compile(editor, body):
    editor.write("Shapes.sl", SHAPES)
    editor.open(f"import Shape from Shapes;\nstruct Box {{ }}\nimpl Shape for Box{body}\n")
    (action,) = editor.ask("codeAction", context=lsp.CodeActionContext([]))
    text = edited(editor.text("main.sl"), action.edit.changes[editor.uri("main.sl")])
    editor.write("main.sl", text)
    assert [each for each in Compiler().check(editor.folder / "main.sl") if each.severity == "error"] == []
    assert format_source(Source("", text)) == text and "Closed" not in text
