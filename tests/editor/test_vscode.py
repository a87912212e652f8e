"""The logic of the VS Code extension, against a stand-in for VS Code."""

import json
import re
import sys

import pytest

from shaderlang.editor.server.connection import COMMANDS
from shaderlang.glsl.stages import STAGES
from tests.editor.programs import ENGINES, ROOT, output_of

EXTENSION = ROOT / "editors" / "vscode"
CONTRIBUTED = json.loads((EXTENSION / "package.json").read_text(encoding="utf-8"))["contributes"]
DEFAULTS = {
    name.removeprefix("shaderlang."): each["default"]
    for name, each in CONTRIBUTED["configuration"]["properties"].items()
}
GLSL = "#version 450\nlayout(location = 0) out vec4 color;\nvoid main() { color = vec4(1); }\n"
SHC = "from shaderlang.cli import run\nrun()"
#: Notes its arguments, and serves nothing until it is ended.
PREVIEWER = """import json, sys, time
print(json.dumps(sys.argv[1:]), file=open("started", "a"), flush=True)
print("http://127.0.0.1:1234/", flush=True)
time.sleep(600)"""


@pytest.fixture
def folder(tmp_path):
    """A shell would take this name apart."""
    path = tmp_path / "my 'game' & $(é)"
    path.mkdir()
    return path


@pytest.fixture
def run(folder):
    def seen(*steps, file="a.sl", shc=SHC, settings=(), **scenario):
        (folder / "shc").write_text(f"#!{sys.executable}\n{shc}\n", encoding="utf-8")
        (folder / "shc").chmod(0o755)
        settings = DEFAULTS | {"path": "./shc"} | dict(settings)
        scenario |= {"folder": str(folder), "file": str(folder / file), "settings": settings, "steps": steps}
        found = json.loads(
            output_of("node", ENGINES / "vscode.js", EXTENSION / "src" / "extension.js", json.dumps(scenario))
        )
        assert {request[0] for request in found["requests"]} <= set(COMMANDS)
        return found

    return seen


def test_the_commands_are_those_of_the_manifest_and_none_is_the_servers(run, folder):
    seen = run()
    assert seen["commands"] == [each["command"] for each in CONTRIBUTED["commands"]]
    assert not set(seen["commands"]) & set(COMMANDS)
    assert (seen["server"]["command"], seen["server"]["args"]) == (str(folder / "shc"), ["lsp"])


def test_it_shows_generated_code(run, folder):
    seen = run("showGeneratedCode", answers=["wgsl"])
    assert seen["requests"][-1] == ["shaderlang.generate", f"file://{folder}/a.sl", "wgsl"]
    assert (seen["shown"], seen["messages"]) == ([["/a.wgsl", "code"]], [])


def test_it_activates_without_shc(run):
    seen = run("showGeneratedCode", "pickVariant", serverStarts=False)
    assert "only highlighted" in seen["messages"][0] and len(seen["messages"]) == 3
    assert not seen["shown"] and not seen["status"]


def test_a_folder_that_is_not_trusted_supplies_no_program_and_starts_none(run, folder):
    seen = run("openPreview", "convertGlsl", shc=PREVIEWER, isTrusted=False)
    assert str(folder) not in seen["server"]["command"] + seen["server"]["options"]["cwd"]
    assert ["needs a trusted workspace" in each for each in seen["messages"]] == [True, True]
    assert not (folder / "started").exists()


def test_the_picker_adds_to_earlier_choices_and_resets_them(run):
    answers = ["Fog", "true", "Steps", "8", "Fog", None, "$(discard) Reset all"]
    seen = run("codeAction", *["pickVariant"] * 4, answers=answers)
    switches = [request[2] for request in seen["requests"] if request[0] == "shaderlang.variant"]
    assert switches == [{"Steps": 4, "Fog": "true"}, {"Steps": "8", "Fog": "true"}, {}]
    assert seen["status"][-2:] == ["$(versions) Steps=8 Fog=true", "$(versions) Variant"]


def test_a_preview_has_the_shown_variant_and_ends_with_its_panel(run, folder):
    steps = ["openPreview", "waitForPanel", "openPreview", "codeAction", "openPreview", "waitForPanel", "closePanel"]
    seen = run(*steps, shc=PREVIEWER, settings={"include": ["lib"]})
    start, end = ["preview", "--live", "--no-open", "-DFog=true"], ["-I", "lib", str(folder / "a.sl")]
    started = [json.loads(line) for line in (folder / "started").read_text().splitlines()]
    assert started == [[*start, *end], [*start, "-DSteps=4", *end]]
    assert [panel["isClosed"] for panel in seen["panels"]] == [True, True] and not seen["messages"]
    assert 'src="http://127.0.0.1:1234/"' in seen["panels"][0]["webview"]["html"]


@pytest.mark.parametrize(
    ("scenario", "message"),
    [
        ({"shc": "raise SystemExit('no [a](command:b)')"}, "no [a] (command:b)"),
        ({"settings": {"path": "./missing"}}, "did not start (ENOENT)"),
    ],
)
def test_a_preview_that_fails_says_why(run, scenario, message):
    seen = run("openPreview", "waitForPanel", **scenario)
    assert message in seen["messages"][0] and seen["panels"][0]["isClosed"]


@pytest.mark.parametrize("answer", ["Replace", None])
def test_a_conversion_asks_for_the_stage_and_before_it_replaces(run, folder, answer):
    (folder / "a.b.glsl").write_text(GLSL)
    (folder / "a_b.sl").write_text("// mine")
    seen = run("convertGlsl", file="a.b.glsl", answers=["frag", answer])
    assert sorted(seen["offered"][0]) == sorted(STAGES)
    assert ("entry(frag)" in (folder / "a_b.sl").read_text()) == bool(answer)
    assert seen["shown"] == [str(folder / "a_b.sl")] * bool(answer)


def test_a_folder_is_converted_with_the_headers_of_the_setting(run, folder):
    files = {"all/a.frag": GLSL.replace("void", '#include "tint.h"\nvoid'), "lib/tint.h": "const int A = 1;"}
    for name, text in files.items():
        (folder / name).parent.mkdir()
        (folder / name).write_text(text)
    seen = run("convertGlsl", file="all", settings={"glslInclude": ["lib"]})
    assert "has been converted" in seen["messages"][0] and (folder / "all" / "a_frag.sl").exists()


def test_an_error_in_glsl_is_shown_at_its_place(run, folder):
    (folder / "a.frag").write_text(GLSL.replace("vec4(1)", "nope"))
    seen = run("convertGlsl", file="a.frag")
    (problem,) = seen["problems"]
    assert (problem["path"], problem["range"], problem["severity"]) == (str(folder / "a.frag"), [2, 22, 2, 26], "error")
    assert seen["messages"] == ["cannot find `nope`"] and not seen["shown"]


def test_the_explorer_offers_to_convert_every_stage():
    (item,) = CONTRIBUTED["menus"]["explorer/context"]
    assert set(STAGES) <= set(re.findall(r"\w+", item["when"]))
