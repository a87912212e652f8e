"""Neovim as the manual sets it up, and the VS Code extension."""

import json
import re
import tomllib

import pytest

from shaderlang import __version__
from shaderlang.compiler import Driver
from tests.editor.programs import ROOT, neovim

MANUAL = (ROOT / "docs" / "editors.md").read_text(encoding="utf-8")
EXTENSION = ROOT / "editors" / "vscode"
MANIFEST = json.loads((EXTENSION / "package.json").read_text(encoding="utf-8"))
SNIPPETS = json.loads((EXTENSION / "snippets.json").read_text(encoding="utf-8"))


def fenced(language):
    return re.search(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)[1]


def test_a_whole_edit_in_neovim(tmp_path):
    path = tmp_path / "main.sl"
    path.write_text(
        "const tint=0.5;\n[entry(frag)] fn Main()->vec4{\n/* 🌈 */return vec4(1,tint,0,1);}\n", encoding="utf-8"
    )
    assert "did you mean `tint`?" in neovim(path, "edit.lua", fenced("lua"))
    assert path.read_text(encoding="utf-8") == (
        "const Shade = 0.5;\n[entry(frag)]\nfn Main() -> vec4\n{\n    /* 🌈 */ return vec4(1, Shade, 0, 1);\n}\n"
    )


def test_the_settings_of_the_lines_for_neovim_count(tmp_path):
    path = tmp_path / "main.sl"
    path.write_text("option AlphaTest: bool = false;\n", encoding="utf-8")
    assert "bool = true" in neovim(path, "hover.lua", fenced("lua"))


def test_the_lines_for_helix_name_the_server():
    settings = tomllib.loads(fenced("toml"))
    server = settings["language-server"][settings["language"][0]["language-servers"][0]]
    assert [server["command"], *server["args"]] == ["shc", "lsp"]


def test_the_manifest_fits_the_compiler():
    grammar = json.loads((ROOT / "grammar" / "sl.tmLanguage.json").read_text(encoding="utf-8"))
    (language,), (contributed,) = MANIFEST["contributes"]["languages"], MANIFEST["contributes"]["grammars"]
    assert MANIFEST["version"] == __version__
    assert (contributed["language"], contributed["scopeName"]) == (language["id"], grammar["scopeName"])
    assert json.loads((EXTENSION / language["configuration"]).read_text())["comments"]["lineComment"] == "//"


@pytest.mark.parametrize("name", SNIPPETS)
def test_a_snippet_is_valid_as_it_is_inserted(name):
    text = re.sub(r"\$\{\d:([^}]*)\}|\$0", r"\1", "\n".join(SNIPPETS[name]["body"]))
    driver = Driver()
    analysis = driver.analyse(driver.load("snippet.sl", content=text), {})
    assert analysis.program, analysis.diagnostics
