"""Mistakes in `shc.toml`, and the include folders that every command takes from it."""

import json
import pickle
import tomllib

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from shaderlang.project.builder import build
from shaderlang.project.config import read_project
from shaderlang.project.discovery import include_folders
from shaderlang.project.mistakes import Document, ProjectError
from tests.support.projects import LIT, PROJECT, write

SHADER = '[[shader]]\nsource = "materials/lit.sl"\ninclude = ["modules"]\n'


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("[biuld]", 1, "unknown key `biuld` in the file; did you mean `build`?"),
        ('[build]\n\ntarget = ["spv"]', 3, "unknown key `target` in `[build]`; did you mean `targets`?"),
        ('out = "x"', 1, "it belongs in `[build]`"),
        (f'{SHADER}out = "x"', 4, "it belongs in `[build]`"),
        (f'{SHADER}{SHADER}varients = "all"', 7, "did you mean `variants`?"),
        ('[shader]\nsource = "a"', 1, "each written `[[shader]]`"),
        (f"{SHADER}\n[[shader]]\nlink = true", 5, "has no `source`"),
        ('[build]\ninclude = "modules"', 2, "`include` must be a list of folders"),
        ('[build]\nout = "a\\u0000"', 2, "`out` must be a folder"),
        ("[build]\ntargets = []", 2, "`targets` must be a list"),
        ("build.glsl_version = true", 1, "`glsl_version` must be a version"),
        (f'[build]\ntargets = ["spvv"]\n{SHADER}', 2, "unknown value `spvv` for `targets`; did you mean `spv`?"),
        (f'{SHADER}target_env = "vulkan12"', 4, "did you mean `vulkan1.2`?"),
        (f'{SHADER}bindings = ["go"]', 4, "the choices are `c`, `rust`, `python` and `typescript`"),
        (f"{SHADER}embed = true", 4, "there are none"),
        (f'{SHADER}variants = "every"', 4, '`variants` must be `"all"` or a table'),
        (f"{SHADER}[shader.variants]\nWarm = [true]\nLift = true", 6, "`Lift` must be a list"),
        (f"{SHADER}variants = {{ Lift = [] }}", 4, "`Lift` must be a list"),
        (f"{SHADER}options = {{ Lift = 1979-05-27 }}", 4, "the value of `Lift` must be"),
        (f"{SHADER}options.Lift = true\nvariants.Lift = [true]", 5, "in both"),
        (f"{SHADER}{SHADER}[shader.options]\n'Warn' = true", 8, "option `Warn`; did you mean `Warm`?"),
        (f"{SHADER}variants = {{ Lifts = [true] }}", 4, "did you mean `Lift`?"),
        (f'{SHADER}where = "Lifts"', 4, "did you mean `Lift`?"),
        (f'{SHADER}where = "Lift &&"', 4, "in `where`"),
        (f'{SHADER}where = "Steps"', 4, "in `where`"),
        (f'{SHADER}targets = ["glsl"]\nglsl_version = 123', 5, "not 123"),
        (f'{SHADER}where = "false"', 4, "leaves no variant"),
        ('[[shader]]\nsource = "materials/lti.sl"', 2, "did you mean `materials/lit.sl`?"),
        ('[[shader]]\nsource = "nowhere/**/*.sl"', 2, "matches no file"),
        ('[[shader]]\nsource = "modules/*.sl"', 2, "matches only modules"),
        ("", 1, "nothing to build"),
        ("\n[build\n", 2, "not valid TOML"),
        ('[build]\r\nout = "', 2, "not valid TOML"),
        (b"\n# \xff", 2, "not valid UTF-8"),
        pytest.param("a = " + "[" * 100_000, 1, "nests too deeply", id="deep"),
        pytest.param("a = " + "9" * 5000, 1, "too many digits", id="digits"),
        pytest.param("a." * 100_000 + "a = 1", 1, "more parts than the limit", id="dots"),
        pytest.param("#" * 2**21, 1, "larger than the limit", id="large"),
    ],
)
def test_a_mistake_is_located_and_explained(project, text, line, words):
    write(project, {"shc.toml": text})
    with pytest.raises(ProjectError) as caught:
        build()
    error = caught.value
    assert words in str(error)
    assert (error.filename, error.line, error.diagnostic().line) == ("shc.toml", line, line)


def test_a_mistake_can_come_back_from_another_process():
    error = ProjectError("shc.toml", "a\nb", 2, 3, "wrong", "mend it")
    assert str(pickle.loads(pickle.dumps(error))) == "shc.toml: line 2: wrong; mend it"


def test_the_command_shows_the_line(project, shc):
    write(project, {"shc.toml": '[build]\nincludes = ["modules"]'})
    assert '2 | includes = ["modules"]\n  | ^^^^^^^^\n' in shc("build", status=2).err
    found = json.loads(shc("build", "--diagnostics", "json", status=2).err)
    assert (found["code"], found["line"], found["help"]) == ("invalid-project", 2, "did you mean `include`?")
    for command in ("compile", "check"):
        assert "line 2: unknown key `includes`" in shc(command, "materials/lit.sl", status=2).err


def test_keys_are_found_past_what_only_looks_like_them():
    text = '''
        a = """\n[[shader]]\nb = "" """  # [[shader]]
        shader = [
            { b = ['b', { b = 1 }], c.'d' = 1.5e+3 },  # b = 1
            { when = 1979-05-27 07:32:00, "\\u0062" = 2 },
        ]
    '''
    assert len(tomllib.loads(text)["shader"]) == 2
    lines = {("shader", 0, "c", "d"): 6, ("shader", 1, "b"): 7, ("shader",): 5, ("b",): 1}
    assert {key: Document("", text).mistake(key, "").line for key in lines} == lines


PIECES = [*PROJECT.splitlines(keepends=True), *"[]{}=,.\"'#\n\r\\ ", "[[", "]]", "options", "shader", "x", "1", "true"]
LINES = [*PROJECT.splitlines(), "[[shader.x]]", "[shader.options]", "x.y = [[], {}, [{ z = [1,] }]]", "'' = ''"]


@settings(max_examples=300, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(
    st.binary(max_size=40)
    | st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
    | st.lists(st.sampled_from(LINES), max_size=8).map("\n".join)
)
def test_any_bytes_are_a_project_or_a_located_error(tmp_path, content):
    write(tmp_path, {"shc.toml": content})
    try:
        assert read_project(str(tmp_path / "shc.toml")).out.startswith(str(tmp_path))
    except ProjectError as error:
        assert f"shc.toml:{error.line}:" in str(error.diagnostic())


def test_other_commands_take_the_include_folders(project, shc):
    assert include_folders("materials") == ["modules"]
    shc("check", "materials/lit.sl")
    write(project, {"shc.toml": PROJECT + '[[shader]]\nsource = "own.sl"\ninclude = ["private"]', "own.sl": LIT})
    assert (include_folders("", "own.sl"), include_folders("", "other.sl")) == (["private"], ["modules"])


def test_paths_start_at_the_real_folder_of_a_linked_project(project, tmp_path):
    write(project, {"inner/shc.toml": '[[shader]]\nsource = "../materials/flat.sl"'})
    (tmp_path / "link").symlink_to(project / "inner")
    assert build(tmp_path / "link").manifest["shaders"][0]["source"] == "../materials/flat.sl"
