"""The queries of each editor. Neovim runs its own, set up by the lines of the manual."""

import json
import os
import re
import tomllib

import pytest
from tree_sitter import Parser, Query, QueryCursor

from shaderlang import __version__
from shaderlang.check.predeclared import PREDECLARED
from shaderlang.editor.vocabulary import predeclared_kind
from tests.editor.programs import ROOT, neovim, output_of

EDITORS = ROOT / "editors"
FOLDERS = {"neovim": "tree-sitter/queries", "helix": "helix/queries", "zed": "zed/languages/sl"}
MANUAL = (ROOT / "docs" / "editors.md").read_text(encoding="utf-8")

#: `«capture text»` says what some text must be.
MARKED = """«keyword.import import» «module Std».«module Math»;
«comment /* a /* b */ fn */» «keyword option» «constant Fog»: «type.builtin bool» = «boolean true»;
«comment.documentation /// Lit.»
[«attribute tag»(«string "a \\" // b"»)] «keyword struct» «type Light» { «variable.member step»: «type Cone» }
«keyword external» { a: «type.builtin storage»[«type Light», «constant.builtin readonly»], b: «module M».«type T» }
«keyword shared» tile: «type.builtin array»[«type.builtin f32», «variable Count»];
«keyword impl» «type Shape» «keyword for» «type Light» { fn F(«variable.builtin self») -> «type.builtin Self» { } }
«keyword pipeline» «type P»() { «keyword frag» -> «type Targets» { } }
«function.builtin const_assert»(«number 1.5e3» «operator <» «function.builtin bitcast»[«type.builtin u32»](a));
«keyword.function fn» «function Shade»[«type T»](«keyword inout» «variable.parameter case»: «type T»)
{
    «keyword let» «variable step» = «function.call Mix»(«variable.parameter by»: «variable shared», «variable sin»);
    «keyword.repeat for» i «keyword.repeat in» 0 «operator ->» 4
    {
        «variable default» «operator +=» v.«variable.member vec3» ? v.«function.method.call sin»() «operator :» 0;
    }
    «keyword.conditional switch» (a) { «keyword.conditional case» 1: { } «keyword.conditional default»: { } }
}
"""
USES = {"type": "«type.builtin {}»[1]", "constant": "(«constant.builtin {}»)", "function": "«function.builtin {}»()"}
MARKED += "".join(f"alias A = {USES[predeclared_kind(each)].format(name)};\n" for name, each in PREDECLARED.items())
MARK = re.compile(r"«([\w.]+) (.*?)»")


def lines_of_the_manual(language, word):
    (lines,) = (each for each in re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL) if word in each)
    return lines


@pytest.fixture(scope="module")
def in_neovim(tmp_path_factory):
    path = tmp_path_factory.mktemp("neovim") / "main.sl"
    path.write_text(MARK.sub(r"\2", MARKED), encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(ROOT)
        patch.setenv("PATH", output_of("scripts/judges/tree-sitter").strip(), prepend=os.pathsep)
        output_of("bash", "-ec", lines_of_the_manual("sh", "sl.so"), XDG_CONFIG_HOME=str(path.parent))
        return json.loads(neovim(path, "tree_sitter.lua", lines_of_the_manual("lua", "treesitter")))


def test_neovim_gives_every_token_its_kind(in_neovim):
    wrong = []
    for line, captures in zip(MARKED.splitlines(), in_neovim["captures"], strict=True):
        for mark in MARK.finditer(line):
            start = len(MARK.sub(r"\2", line[: mark.start()]))
            if (found := set(captures[start : start + len(mark[2])])) != {mark[1]}:
                wrong.append(f"{mark[0]} is {found}")
    assert not wrong, "\n".join(wrong)


def test_neovim_folds_from_the_head_of_a_function_or_a_loop(in_neovim):
    assert in_neovim["folds"][8:19] == [0, 1, 1, 1, 2, 2, 2, 2, 1, 1, 0]


def captures(language, editor, name, text):
    query = Query(language, (EDITORS / FOLDERS[editor] / f"{name}.scm").read_text(encoding="utf-8"))
    found = QueryCursor(query).captures(Parser(language).parse(text.encode()).root_node)
    return {
        capture: [text[start:end] for start, end in sorted({node.byte_range for node in nodes})]
        for capture, nodes in found.items()
    }


@pytest.mark.parametrize("editor", FOLDERS)
def test_every_query_fits_the_grammar_and_finds_something(language, editor):
    text = (ROOT / "samples" / "sprites.sl").read_text(encoding="utf-8")
    names = [path.stem for path in (EDITORS / FOLDERS[editor]).glob("*.scm")]
    assert {"highlights", "indents", "textobjects"} <= set(names)
    assert [name for name in names if not captures(language, editor, name, text)] == []


@pytest.mark.parametrize(
    ("editor", "inner", "outer"),
    [("neovim", "inner", "outer"), ("helix", "inside", "around"), ("zed", "inside", "around")],
)
def test_text_objects(language, editor, inner, outer):
    found = captures(language, editor, "textobjects", "struct S { a: T } [test] fn F(b: T) { G(1, c: 2); return; }")
    assert found[f"function.{outer}"] == ["[test] fn F(b: T) { G(1, c: 2); return; }"]
    assert found[f"function.{inner}"] == ["G(1, c: 2);", "return;"]
    assert (found[f"class.{outer}"], found[f"class.{inner}"]) == (["struct S { a: T }"], ["a: T"])
    assert found[f"parameter.{inner}"] == ["b: T", "1", "c: 2"]


def test_only_names_in_scope_are_references(language):
    text = "fn F(a: T) { let b = a.no + G(no: c[d]); [no] for i in e -> f { g = -h ? (j) : k; } if (l) return m; }"
    found = captures(language, "helix", "locals", text)
    assert "".join(found["local.reference"]) == "Tacdefghjklm"
    assert (found["local.definition.variable.parameter"], found["local.definition.variable"]) == (["a"], ["b", "i"])


@pytest.mark.parametrize(("editor", "capture"), [("neovim", "indent.begin"), ("helix", "indent")])
def test_a_body_without_braces_is_indented_but_not_an_else_if(language, editor, capture):
    found = captures(language, editor, "indents", "fn F() { if (a) b; else if (c) { d; } else e; }")[capture]
    assert found[2:] == ["b;", "{ d; }", "e;"]


def test_the_manifests_fit_the_grammar():
    zed = tomllib.loads((EDITORS / "zed" / "extension.toml").read_text(encoding="utf-8"))
    (helix,) = tomllib.loads(lines_of_the_manual("toml", "[[grammar]]"))["grammar"]
    for folder in (zed["grammars"]["sl"]["path"], helix["source"]["path"].removeprefix("/path/to/shaderlang/")):
        own = json.loads((ROOT / folder / "tree-sitter.json").read_text(encoding="utf-8"))
        assert own["metadata"]["version"] == zed["version"] == __version__
