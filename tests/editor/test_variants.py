"""The variants that are not shown: their errors, reading and typing in them, and switching to one."""

import pytest
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from tests.editor.client import edited

SHADER = """option Fog: bool = false;
[requires(Fog)] option Thick: bool = false;
option Steps: u32 = 1;
const Deep = Thick;
[cond(Fog)] struct Mist { color: vec3 }
[cond(Fog)] external { mist: uniform[Mist] }
[entry(frag)] fn Main() -> vec4
{
    const if (Deep) { let haze = mist.color * 2; return vec4(haze, 1); }
    const if (Steps > 1) { let step = 0.5; return vec4(step); }
    return vec4(1);
}
"""
TYPO = SHADER.replace("vec4(haze", "vec4(hase")


def build(editor, keys):
    editor.write("main.sl", "")
    editor.write("shc.toml", f'[[shader]]\nsource = "main.sl"\n{keys}\n')


def test_an_error_of_another_variant_comes_with_its_options_and_its_fix(editor):
    (error,) = editor.open(TYPO).expect("unknown-name")
    assert "cannot find `hase`, with `Fog=true` and `Thick=true`" in error.message
    (action,) = editor.ask("codeAction", context=lsp.CodeActionContext([]))
    editor.open(edited(TYPO, action.edit.changes[editor.uri("main.sl")])).expect()


def test_only_the_variants_that_the_project_builds_count(editor):
    build(editor, "variants = { Steps = [1, 2] }")
    (error,) = editor.open(TYPO.replace("vec4(step)", "vec4(stop)")).expect("unknown-name")
    assert "cannot find `stop`, in 1 of 2 variants, with `Steps=2`" in error.message


def test_the_profile_of_the_project_counts(editor):
    build(editor, 'profile = "webgl2"')
    editor.open("[entry(comp), workgroup(1)] fn Main() { }").expect("exceeds-profile")


def test_an_option_without_a_default_takes_a_value_that_is_built(editor):
    build(editor, "variants = [{ Count = 3 }]")
    editor.open("option §Count: u32;\n[entry(frag)] fn Main() -> vec4 { return vec4(f32(Count)); }").expect()
    assert "= 3" in editor.ask("hover").contents.value


def test_the_definitions_give_the_variant_that_is_shown(editor):
    build(editor, "options = { Fog = true }\nvariants = [{ Count = 3 }]")
    uri = editor.open(f"option Count: u32;\n{SHADER}").uri("main.sl")
    editor.command("variant", uri, {"Steps": 2})
    assert sorted(editor.command("definitions", uri)) == ["Count=3", "Fog=true", "Steps=2"]
    with pytest.raises(JsonRpcException, match="at most 1 argument"):
        editor.command("definitions", uri, "more")


def test_hover_and_completion_work_in_code_that_is_off(editor):
    text = editor.open(SHADER.replace("let haze", "let §haze")).ask("hover").contents.value
    assert "let haze: vec3" in text and "`Thick=true` and `Fog=true`" in text
    items = editor.open(SHADER.replace("vec4(haze", "vec4(haze.§")).ask("completion").items
    assert "xyz" in [each.label for each in items]


def test_a_command_switches_the_variant(editor):
    uri = editor.open(SHADER.replace("const Deep", "const §Deep")).uri("main.sl")
    assert editor.command("options", uri)[::2] == [
        {"name": "Fog", "value": "false", "values": ["false", "true"]},
        {"name": "Steps", "value": "1", "values": None},
    ]
    here = lsp.Position(8, 30)
    (action,) = editor.ask("codeAction", range=lsp.Range(here, here), context=lsp.CodeActionContext([]))
    editor.command(action.command.removeprefix("shaderlang."), *action.arguments)
    assert "= true" in editor.ask("hover").contents.value
    assert editor.command("variant", uri)[0]["value"] == "false"
    with pytest.raises(JsonRpcException, match="no option `Smoke`"):
        editor.command("variant", uri, {"Smoke": True})
