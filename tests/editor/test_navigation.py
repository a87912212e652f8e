"""Definition, references and rename. In the texts to rename, `@` stands for the name that must change."""

from pathlib import Path

import pytest
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from shaderlang import bundled
from tests.editor.client import edited

LIBRARY = "module Geo.Rays;\n[export] struct Ray { origin: vec3 }\n[export] fn Hit(ray: Ray) -> bool { return true; }\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "import Hit as Trace from Geo.Rays; const K = §Trace;",
            "[export] fn «Hit»(ray: Ray) -> bool { return true; }",
        ),
        ("import * from Geo.Rays; fn F(r: Ray) { r.§origin; }", "[export] struct Ray { «origin»: vec3 }"),
        ("import Geo.Rays; const K = Rays.Ray(§origin: vec3(1));", "[export] struct Ray { «origin»: vec3 }"),
        ("import Geo.Rays; fn F(r: Rays.§Ray) { }", "[export] struct «Ray» { origin: vec3 }"),
        ("import §Ray from Geo.Rays;", "[export] struct «Ray» { origin: vec3 }"),
        ("import Ray from Geo.§Rays;", "module «Geo.Rays»;"),
        ("import Geo.Rays; fn F(r: §Rays.Ray) { }", "module «Geo.Rays»;"),
    ],
)
def test_definition_in_another_module(editor, text, expected):
    editor.write("Geo/Rays.sl", LIBRARY)
    assert editor.places(editor.open(text).ask("definition")) == [f"Geo/Rays.sl: {expected}"]


def test_definition_is_the_twin_that_exists(editor):
    editor.open("option On: bool = false;\n[cond(On)] const K = 1;\n[cond(!On)] const K = 2;\nconst L = §K;")
    assert editor.places(editor.ask("definition")) == ["main.sl: [cond(!On)] const «K» = 2;"]
    assert editor.open("const K = §sin(1);").ask("definition") is None


def test_definition_and_references_reach_the_standard_library(editor):
    editor.open("import Std.Color;\nconst K = Color.§LinearToSrgb(vec3(1));")
    (place,) = editor.places(editor.ask("definition"))
    assert place.startswith(f"{Path(bundled.STANDARD_LIBRARY, 'Std', 'Color.sl')}: ") and "fn «LinearToSrgb»" in place
    assert place in editor.places(editor.ask("references", context=lsp.ReferenceContext(True)))


def test_references_are_found_in_closed_importers(editor):
    editor.write("shc.toml", '[build]\ninclude = ["."]\n')
    editor.write("far/away.sl", "import Geo.Rays;\n/* 🌈 Hit */ const K = Rays.Hit;\n")
    editor.write("namesake.sl", "fn Hit() { Hit(); }")
    editor.open(LIBRARY.replace("Hit", "§Hit"), "Geo/Rays.sl")
    found = editor.ask("references", context=lsp.ReferenceContext(include_declaration=False))
    assert editor.places(found) == ["far/away.sl: /* 🌈 Hit */ const K = Rays.«Hit»;"]


def test_highlights_keep_to_one_variable(editor):
    found = editor.open("fn F(a: f32) { let a = §a; a = 1; }").ask("documentHighlight")
    assert [each.range.start.character for each in found] == [5, 23]


OFF = "option Off: bool = false;\n"
RENAMES = {
    "shadowing": "fn F(old: f32) -> f32 { let @ = old; { let old = @; old = 1; } return @; }",
    "loop": "fn F(old: i32) { for @ in 0 -> old { F2(@); } old = 1; } fn F2(i: i32) { }",
    "code that is off": OFF + "fn @() { } fn G() { const if (Off) { @(); } } [cond(Off)] fn H() { @(); }",
    "twins": OFF + "[cond(Off)] const @ = 1; [cond(!Off)] const @ = 2; const L = @;",
    "arms without braces": OFF + "fn F() -> i32 { const if (Off) let @ = 1; else let @ = 2; return @; }",
    "unused generic": "const @ = 1; fn G[T](x: T) -> i32 { return @; }",
    "generic parameter": "struct P[@] { a: @ } fn G[old](x: old) { }",
    "parameter of an impl": "struct P[old] { a: old } impl P[@] { fn Get(self) -> @ { return self.a; } }",
    "field": "struct S { @: f32 } struct T { old: S } fn F(t: T) -> S { return S(@: t.old.@); }",
    "removed field": OFF + "struct S { [cond(Off)] @: f32 } fn F(s: S) { const if (Off) { let c = s; c.@ = 1; } }",
    "field of twins": OFF
    + "[cond(Off)] struct S { @: f32 } [cond(!Off)] struct S { @: f32 } fn F(s: S) -> f32 { return s.@; }",
    "field in a removed buffer": OFF + "[cond(Off)] struct S { @: f32 } [cond(Off)] alias All = array[S, 2];"
    " [cond(Off)] external { b: storage[All] }"
    " [cond(Off)] fn Get() -> S { return b[0]; } [cond(Off)] fn F() { for s in b { s.@ = Get().@ + b[1].@; } }",
    "field through a generic": "struct S { @: f32 } struct P[T] { a: T } fn F(p: P[S]) -> f32 { return p.a.@; }",
    "method": "interface I { fn @(self); } struct A { } struct B { } impl I for A { fn @(self) { } }"
    " impl B { fn old(self) { } } fn G[T: I](t: T, a: A, b: B) { t.@(); a.@(); b.old(); }",
    "method of a scalar": "interface I { fn @(self); } impl I for f32 { fn @(self) { } } fn G(x: f32) { x.@(); }",
    "enumerator": "enum E { @, B } fn F(e: E) { switch (e) { case E.@: { } default: { } } }",
    "named block": "external Scene { @: sampler2D } fn F() -> vec4 { return Scene.@.Sample(vec2(0)); }",
    "alias": "struct S { } alias @ = S; fn F(a: @, b: S) { }",
    "embedded module": "module; module Inner { [export] const @ = 1; } const L = Inner.@;",
    "pipeline": "pipeline P(uv: vec2) { vert { let @ = uv; return vec4(@, 0, 1); } frag { return @.xyxy; } }",
}


def renamed(editor, texts, new="fresh"):
    changes = editor.ask("rename", new_name=new).changes
    assert {editor.name(uri) for uri in changes} <= set(texts)
    return {name: edited(editor.text(name), changes.get(editor.uri(name), [])) for name in texts}


@pytest.mark.parametrize("text", RENAMES.values(), ids=RENAMES)
def test_rename_from_every_mention(editor, text):
    pieces = text.split("@")
    for index in range(1, len(pieces)):
        editor.open(f"{'old'.join(pieces[:index])}§old{'old'.join(pieces[index:])}")
        assert renamed(editor, ["main.sl"]) == {"main.sl": text.replace("@", "fresh")}


def test_rename_leaves_the_words_of_attributes(editor):
    editor.open("const §position = 1; struct S { [builtin(position)] a: vec4, [location(position)] b: f32 }")
    assert renamed(editor, ["main.sl"])["main.sl"].count("fresh") == 2


@pytest.mark.parametrize(
    "texts",
    [
        {
            "main.sl": "import @ from Lib; const K = @();",
            "Lib.sl": "[export] fn @() -> i32 { return 1; }",
            "renaming.sl": "import @ as Other from Lib; const K = Other();",
            "wildcard.sl": "import * from Lib; const K = @();",
            "hiding.sl": "import * from Lib; const old = 1; const K = old;",
            "whole.sl": "import Lib as L; const K = L.@();",
        },
        {"main.sl": "import Lib; option @: bool = true;", "Lib.sl": "option @: bool = true; [export] const K = @;"},
        {
            "main.sl": "import One as @ from Lib; const K = @;",
            "Lib.sl": "[export] const One = 1;",
        },
    ],
    ids=["function", "option", "local name of an import"],
)
def test_rename_across_modules(editor, texts):
    for name, text in texts.items():
        editor.write(name, text.replace("@", "old"))
    editor.open(texts["main.sl"].replace("@", "§old"))
    assert editor.ask("prepareRename").start == editor.position
    assert renamed(editor, texts) == {name: text.replace("@", "fresh") for name, text in texts.items()}


@pytest.mark.parametrize(
    ("text", "new", "why"),
    [
        ("import Std.Color; const K = Color.§LinearToSrgb(vec3(1));", "fresh", "standard library"),
        ("import Std.Color; const K = §Color.LinearToSrgb(vec3(1));", "fresh", "named after its file"),
        ("const K = §sin(1);", "fresh", "not a name that this code declares"),
        ("const §K = 1;", "while", "cannot be a name"),
        ("const §K = 1;", "two words", "cannot be a name"),
        ("const §K = 1; const L = 2;", "L", "declared twice"),
        ("fn F(a: f32) -> f32 { let §b = 1.0; return a + b; }", "a", "would change what `a` means"),
        ("fn §F(x: f32) -> f32 { return x; } const K = sin(1.0);", "sin", "would change what `sin` means"),
        ("fn F(§a: f32) { let b = a + ; }", "fresh", "syntax error"),
    ],
)
def test_rename_is_refused(editor, text, new, why):
    with pytest.raises(JsonRpcException, match=why):
        editor.open(text).ask("rename", new_name=new)


def test_rename_in_an_open_file_of_the_standard_library_is_refused(editor):
    path = Path(bundled.STANDARD_LIBRARY, "Std", "Color.sl")
    editor.open(path.read_text(encoding="utf-8").replace("fn LinearToSrgb", "fn §LinearToSrgb"), path.as_uri())
    with pytest.raises(JsonRpcException, match="standard library"):
        editor.ask("rename", new_name="Fresh")
