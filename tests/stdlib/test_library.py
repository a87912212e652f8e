import numpy as np
import pytest

import shaderlang
from scripts import stdlib_page
from shaderlang.compiler import Driver
from shaderlang.ir.analysis.call_graph import reached_from
from shaderlang.syntax import ast
from shaderlang.targets import Settings
from shaderlang.testing.on_cpu import run_test
from shaderlang.testing.on_device import BINDING, SET, as_compute
from tests.judges import spirv
from tests.judges.vulkan import Buffer, Image, Sampler, dispatch, draw

MODULES = stdlib_page.modules()
#: A `[test]` has no image and no draw, so the last two tests here run these.
NEED_A_DEVICE = {"Std.Shadow": ["Pcf", "Pcf", "PcfLayer"], "Std.Fullscreen": ["Vertex"]}
DRIVER = Driver()


@pytest.fixture(params=MODULES)
def module(request):
    return request.param


@pytest.fixture
def program(module):
    analysis = DRIVER.analyse(DRIVER.load(MODULES[module].source.path), {})
    assert not analysis.diagnostics, "\n".join(map(str, analysis.diagnostics))
    return analysis.program


def failures(outcomes):
    assert outcomes
    return "\n".join(str(outcome.failure) for outcome in outcomes if outcome.failure)


def test_passes_on_the_cpu(program):
    assert not failures([run_test(program, test) for test in program.tests])


def test_passes_as_spirv(program):
    tests = as_compute(program)
    code = DRIVER.emit(tests.program, [tests.entry_point], "spv", Settings(target_env="vulkan1.0"))
    spirv.validate(code, "vulkan1.0")
    verdicts = Buffer(bytes(tests.size))
    dispatch(code, tests.entry_point.name, {(SET, BINDING): verdicts}, tests.workgroups)
    assert not failures(tests.read(verdicts.data))


def test_every_exported_function_is_reached_by_a_test(module, program):
    reached = [each.signature.span for test in program.tests for each in reached_from(test, program.functions)]
    starts = {span.start for span in reached if span.source is program.source}
    missed = [
        node.name.text
        for _, node in stdlib_page.exports(MODULES[module])
        if isinstance(node, ast.Function) and node.body and node.name.start not in starts
    ]
    assert missed == NEED_A_DEVICE.get(module, [])


def test_everything_exported_is_documented(module):
    nodes = [MODULES[module].declarations[0], *(node for _, node in stdlib_page.exports(MODULES[module]))]
    assert [node.spelling for node in nodes if not ast.documentation(node)] == []


def test_the_reference_page_is_current():
    assert stdlib_page.PAGE.read_text(encoding="utf-8") == stdlib_page.page(), "run `python scripts/stdlib_page.py`"


def test_an_import_costs_only_what_is_used():
    shader = "[entry(frag)] fn Main(x: f32) -> vec4 { return vec4(x); }"
    imports = "".join(f"import {name};" for name in MODULES)
    assert shaderlang.compile_source(imports + shader).code == shaderlang.compile_source(shader).code


def test_overloads_leave_old_calls_and_a_program_s_own_names_alone(tmp_path):
    (tmp_path / "Mine.sl").write_text("""
        import Quaternion from Std.Math;
        [export] fn Fbm(_p: vec2) -> f32 { return 1; }
        [export] fn Worley(_p: vec2) -> f32 { return 2; }
        [export] struct Material { }
        impl Quaternion { fn Add(self, _other: Quaternion) -> f32 { return 3; } }
    """)
    (tmp_path / "main.sl").write_text("""
        import * from Std.Math; import * from Std.Noise; import * from Std.Random; import * from Std.Depth;
        import * from Mine;
        alias Scramble = Hash;
        const_assert(Scramble(0) == 129708002 && Linearize(1, 1, 2) == 2 && MaxComponent(vec3(1, 2, 3)) == 3);
        const_assert(Fbm(vec2(0)) + Worley(vec2(0)) + Quaternion().Add(Quaternion()) == 6 && Material == Material);
    """)
    assert shaderlang.Compiler().check(tmp_path / "main.sl") == []


def compiled(text):
    code = shaderlang.compile_source(text).code
    spirv.validate(code)
    return code


def test_pcf_is_a_tent_over_the_comparisons():
    code = compiled("""
        import Std.Shadow;
        external { map: depth_sampler2D, maps: depth_sampler2D_array, lit: storage[array[f32, 3]] }
        [entry(comp), workgroup(1)] fn Main()
        {
            let at = vec3(3.5 / 8, 2.5 / 6, 0.5);
            lit = array(Shadow.Pcf(map, at, 0), Shadow.Pcf(map, at, 2), Shadow.Pcf(maps, 1, at, 1));
        }
    """)
    depths = np.random.default_rng(1).random((2, 6, 8), np.float32)
    compare = Sampler("nearest", compare="less")
    lit = Buffer(bytes(12))
    resources = {
        (0, 0): Image(depths[0, ..., None], format="depth32f", sampler=compare),
        (0, 1): Image(depths[..., None], format="depth32f", shape="2D_array", sampler=compare),
        (0, 2): lit,
    }
    dispatch(code, "Main", resources)

    def tent(layer, radius):
        weights = np.bartlett(2 * radius + 3)[1:-1]
        passed = depths[layer, 2 - radius : 3 + radius, 3 - radius : 4 + radius] > 0.5
        return np.average(passed, weights=np.outer(weights, weights))

    np.testing.assert_allclose(np.frombuffer(lit.data, np.float32), [tent(0, 0), tent(0, 2), tent(1, 1)], atol=1e-6)


def test_the_fullscreen_triangle_faces_front_and_spans_the_target():
    code = compiled("""
        import Vertex, Varyings from Std.Fullscreen;
        [entry(frag)] fn Main(input: Varyings) -> vec4 { return vec4(input.uv, 0, 1); }
    """)
    frame = draw({"vert": (code, "Vertex"), "frag": (code, "Main")}, cull="back")
    rows, columns = np.mgrid[:4, :4]
    np.testing.assert_allclose(frame.color[..., :2], (np.dstack([columns, rows]) + 0.5) / 4, atol=1e-6)


@pytest.mark.parametrize("basis", ["Value", "Gradient", "Simplex"])
def test_noise_is_continuous_centred_and_in_range(basis):
    code = compiled(f"""
        import Std.Noise;
        [entry(frag)] fn Main([builtin(frag_coord)] pixel: vec4) -> vec4
        {{
            let p = (pixel.xy - 256) / 24;
            return vec4(Noise.{basis}.At2D(p), Noise.{basis}.At3D(vec3(p, 0.37 * p.x - 0.21 * p.y)), 0, 1);
        }}
        import Vertex from Std.Fullscreen;
    """)
    noise = draw({"vert": (code, "Vertex"), "frag": (code, "Main")}, size=(512, 512)).color[..., :2]
    peaks = abs(noise).max((0, 1))
    assert (peaks > 0.6).all() and (peaks <= 1).all()
    assert (abs(noise.mean((0, 1))) < 0.06).all()
    # A seam would bend the field far more than a smooth noise does between pixels.
    assert max(abs(np.diff(noise, 2, axis)).max() for axis in (0, 1)) < 0.12
