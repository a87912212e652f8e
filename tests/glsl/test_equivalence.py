"""What is imported has the interface of `glslc`'s module, and gives its values, in every variant that a file lists."""

import random
import re
from pathlib import Path

import attrs
import pytest

import shaderlang
from shaderlang.glsl.paths import candidates
from shaderlang.glsl.stages import stage_by_name
from tests.glsl.programs import random_program
from tests.judges.equivalence import assert_equivalent, judge
from tests.judges.equivalence.reference import references
from tests.support.cases import Word, load_case
from tests.support.run import run_on_vulkan

HERE = Path(__file__).parent
SHADERS = [each for each in candidates([str(HERE / "shaders")]) if stage_by_name(each.path)]


def imported(path, folder):
    for name, text in shaderlang.import_glsl(path).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def converted(tmp_path_factory):
    return imported(HERE / "shaders", tmp_path_factory.mktemp("imported"))


def variants(shader):
    listed = re.search(r"^// variants: (.*)", Path(shader.path).read_text(encoding="utf-8"), re.M)
    return [
        pytest.param(shader, each, id=f"{shader.output} {each}")
        for each in ["", *(listed[1].split("; ") if listed else [])]
    ]


@pytest.fixture(scope="module")
def default_references():
    return references([Path(each.path) for each in SHADERS], (), None)


@pytest.mark.parametrize(("shader", "variant"), [each for shader in SHADERS for each in variants(shader)])
def test_is_what_glslc_makes(shader, variant, converted, default_references):
    path = Path(shader.path)
    defines = dict(each.partition("=")[::2] for each in variant.split())
    reference = (references([path], (), defines) if defines else default_references)[path]
    assert reference.code, reference.error
    options = {name: value or True for name, value in defines.items()}
    code = shaderlang.compile_file(
        converted / shader.output, options=options, include=[converted], debug=reference.is_opengl
    ).code
    runs = stage_by_name(shader.path) in ("vert", "frag", "comp") and path.stem != "sparse"
    differences, untold = judge(
        reference.code, code, path.read_text() if reference.is_opengl else None, rounds=2 * runs
    )
    assert differences == []
    assert not (runs and untold), untold


@pytest.mark.parametrize("path", sorted((HERE / "cases").glob("*.comp")), ids=lambda path: path.stem)
def test_a_case_gives_its_output(path, tmp_path):
    case = load_case(path)
    (result,) = imported(path, tmp_path).iterdir()
    run_on_vulkan(case, shaderlang.compile_file(result).code)
    for defines, words in re.findall(r"^// output with (.*): (.*)", case.source, re.M):
        code = shaderlang.compile_file(result, options={each.partition("=")[0]: True for each in defines.split()}).code
        run_on_vulkan(attrs.evolve(case, expected=[Word.parse(each) for each in words.split()]), code)


@pytest.mark.parametrize("defines", [{}, {"A": ""}])
def test_a_random_program_gives_what_glslc_makes_of_it(defines, tmp_path):
    path = tmp_path / "random.comp"
    path.write_text(random_program(random.Random(len(defines))))
    code = shaderlang.compile_file(
        imported(path, tmp_path) / "random_comp.sl", options=dict.fromkeys(defines, True)
    ).code
    assert_equivalent(path, code, defines=defines)
