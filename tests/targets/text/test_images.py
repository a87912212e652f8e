"""Every method of every image that a target has."""

import numpy as np
import pytest

from shaderlang import CompileError
from shaderlang.check.expressions.methods import builtin_methods
from shaderlang.ir import types
from shaderlang.ir.operations import OPERATIONS
from tests.judges.vulkan import Buffer, Image, Sampler, TexelBuffer
from tests.support.targets import TEXT_TARGETS, is_refusal
from tests.support.vendors import VettedShader
from tests.targets.spirv.test_images import SHAPES, Subject, as_colour, spelled, uses
from tests.targets.text.running import MAIN, computed, on_screen, unless_refused

#: The kind, the shape, the component, and whether it is a depth image.
SAMPLED = [
    *[("sampler", suffix, "f32", False) for suffix in SHAPES],
    *[("sampled", suffix, "f32", True) for suffix in SHAPES if suffix != "3D"],
    ("sampled", "2D_array", "i32", False),
    ("sampler", "2D", "u32", False),
    ("sampler", "2D", "f32", True),
]

TESTED_APART = ("QueryLevel", "GatherDepthComp")


def sampling(type, calls, drift):
    stores = "\n".join(f"res[{i}] = {as_colour(*call)};" for i, call in enumerate(calls.items()))
    return on_screen(f"""
    external {{ res: storage[dyn_array[vec4]], image: {type} }}
    external {{ state: {"comparison" if type.is_depth else "sampler"}_state }}
    [entry(frag)] fn F([builtin(frag_coord)] p: vec4) -> vec4
    {{
        let drift = {drift};
        {stores}
        return p;
    }}""")


@pytest.mark.parametrize(("kind", "suffix", "scalar", "is_depth"), SAMPLED)
@pytest.mark.parametrize("target", TEXT_TARGETS)
def test_every_method_of_a_sampled_image(target, kind, suffix, scalar, is_depth):
    shape = SHAPES[suffix]
    subject, type = Subject(shape, scalar, is_depth), types.image(kind, shape, is_depth, getattr(types, scalar.upper()))
    calls = {}
    for method in builtin_methods(type):
        if method in TESTED_APART or (is_depth and method in ("Sample", "SampleLevel", "Gather")):
            continue
        state = "state, " if kind == "sampled" and OPERATIONS[f"image.{method}"].takes_sampler else ""
        end = ".xxxx" * (is_depth and method == "Fetch")
        calls |= {f"image.{method}({state}{each}){end}": found for each, found in uses(subject, method, is_depth)}
    drift, shader = subject.step(f"(p.x - 0.5) / {2 if subject.is_cube else 4}"), None
    while shader is None:
        try:
            shader = VettedShader(sampling(type, calls, drift), target, glsl_version=320)
        except CompileError as error:
            assert is_refusal(error), str(error)
            refused = [each.span.spelling for each in error.diagnostics]
            if "image" in refused:
                assert shape.dimension == "1D" and target != "glsl" and target != "hlsl"
                return
            calls = {call: expected for call, expected in calls.items() if call not in refused}
    assert any("Size" in call for call in calls) and len(calls) > 2
    if target == "msl":
        shader.validate()
        return
    if target == "wgsl" and shape.dimension == "1D":
        # WebGPU's 1D images have one level.
        subject.levels, calls = subject.levels[:1], dict(list(calls.items())[:2])
    sampler, result = Sampler(compare="less" if is_depth else None), Buffer(bytes(16 * 40))
    image = subject.image(kind.replace("sampler", "combined"), sampler=sampler, format="depth32f" if is_depth else None)
    shader.draw({"res": result, "image": image, "state": sampler}, size=(1, 1))
    found = np.frombuffer(result.data, np.float32).reshape(-1, 4).tolist()
    expected = {call: pytest.approx([*map(float, each), 0, 0, 0][:4], abs=2e-5) for call, each in calls.items()}
    assert dict(zip(calls, found)) == expected


def check_calls(target, declarations, calls, resources):
    """`calls` has what each gives. Metal's judge only validates."""
    stores = "\n".join(f"res[{i}] = {call};" for i, call in enumerate(calls))
    source = f"""external {{ res: storage[dyn_array[vec4]], {declarations} }}
    [entry(frag)] fn F([builtin(frag_coord)] p: vec4) -> vec4 {{ {stores} return p; }}"""
    shader, result = VettedShader(on_screen(source), target, glsl_version=320), Buffer(bytes(16 * len(calls)))
    if target == "msl":
        shader.validate()
        return
    shader.draw({"res": result, **resources}, size=(1, 1))
    found = np.frombuffer(result.data, np.float32).reshape(-1, 4).tolist()
    assert dict(zip(calls, found)) == {call: pytest.approx([*each], abs=2e-5) for call, each in calls.items()}


@pytest.mark.parametrize("suffix", ["2D", "2D_array", "_cube"])
@pytest.mark.parametrize("target", TEXT_TARGETS)
def test_depth_is_sampled_gathered_and_fetched_with_and_without_a_comparison(target, suffix):
    subject = Subject(SHAPES[suffix], "f32", is_depth=True)
    point, depth = subject.point, subject.at()[0]
    nudged = f"{point} + {subject.step(0.05, -0.05 if subject.is_cube else 0.05)}"
    corners = np.array([(0, 1, 0), (1, 1, 0), (1, 0, 0), (0, 0, 0)])
    gathered, shifted = ([subject.at(0, corner + shift)[0] for corner in corners] for shift in (0, -1))
    calls = {
        f"plain.Sample({point}).xxxx": subject.at(),
        f"apart.SampleLevel(state, {point}, 1).xxxx": subject.at(1),
        f"plain.Gather({nudged}, 0)": gathered,
        f"apart.GatherDepthComp(less, {nudged}, {depth + 1e-4})": [1, 1, 1, 0],
    }
    if not subject.is_cube:
        texel = spelled("i32", [*subject.texel, *subject.layer])
        calls[f"apart.Gather(state, {nudged}, 0, offset: ivec2(-1))"] = shifted
        calls[f"apart.GatherDepthComp(less, {nudged}, {depth - 1e-4}, offset: ivec2(-1))"] = [0, 1, 0, 0]
        calls[f"plain.Fetch({texel}, 0, offset: ivec2(2, -1)).xxxx"] = subject.at(0, (2, -1))
    declarations = (
        f"plain: depth_sampler{suffix}, apart: depth_sampled{suffix}, state: sampler_state, less: comparison_state"
    )
    resources = {
        "plain": subject.image("combined", format="depth32f"),
        "apart": subject.image("sampled", format="depth32f"),
        "state": Sampler(),
        "less": Sampler(compare="less"),
    }
    check_calls(target, declarations, calls, resources)


@pytest.mark.parametrize("target", ["glsl", "hlsl", "msl"])
def test_the_level_of_a_sample_is_queried(target):
    subject = Subject(SHAPES["2D_array"], "f32")
    calls = {"image.QueryLevel(p.xy * 2).xyxy": [1, 3, 1, 3]}
    check_calls(target, "image: sampler2D_array", calls, {"image": subject.image("combined")})


@pytest.mark.parametrize("target", ["glsl", "glsl-es", "hlsl", "msl"])
def test_every_atomic_method_of_an_image(target):
    source = f"""external {{ res: storage[array[i32, 10]], n: texture2D[i32, readwrite, r32i] }}
    {MAIN}
    {{
        let at = ivec2(1, 0);
        n.AtomicStore(at, 12);
        res = array(n.AtomicAdd(at, 3), n.AtomicSub(at, 20), n.AtomicMin(at, 2), n.AtomicMax(at, 6), n.AtomicAnd(at, 3),
            n.AtomicOr(at, 8), n.AtomicXor(at, 3), n.AtomicExchange(at, 4), n.AtomicCompareExchange(at, 4, 7),
            n.AtomicLoad(at));
    }}"""
    image, result = Image(np.int32([[1, 2]]), kind="storage"), Buffer(bytes(40))
    shader = VettedShader(source, target, glsl_version=320)
    if target == "msl":
        shader.validate()
        return
    shader.dispatch({"res": result, "n": image})
    assert np.frombuffer(result.data, np.int32).tolist() == [12, 15, -5, -5, 6, 2, 10, 9, 4, 7]
    assert image.data.tolist() == [[1, 7]]


@pytest.mark.parametrize("target", ["glsl", "glsl-es", "hlsl", "msl"])
def test_texel_buffers_are_fetched_read_written_and_measured(target):
    source = f"""external {{ given: texel_buffer[u32], kept: storage_texel_buffer[u32, readwrite, r32ui] }}
    {MAIN} {{ kept.Write(0, given.Fetch(2) + given.Size() * 10); kept.Write(1, kept.Read(0) + kept.Size() * 100); }}"""
    shader, kept = VettedShader(source, target, glsl_version=320), TexelBuffer(np.uint32([0, 0]), "r32ui", "storage")
    if target == "msl":
        shader.validate()
        return
    shader.dispatch({"given": TexelBuffer(np.uint32([[5] * 4, [6] * 4, [7] * 4]), "rgba32ui"), "kept": kept})
    assert kept.data.tolist() == [37, 237]


@pytest.mark.parametrize("suffix", SHAPES)
@pytest.mark.parametrize("target", TEXT_TARGETS)
def test_every_shape_of_storage_image(target, suffix):
    scalar, format = ("i32", "rgba32i") if "array" in suffix else ("f32", "rgba32f")
    subject = Subject(SHAPES[suffix], scalar)
    texel, size = [*subject.texel, *subject.layer], subject.size
    source = f"""
    external
    {{
        res: storage[vec4], source: texture{suffix}[{scalar}, readonly, {format}],
        target: texture{suffix}[{scalar}, writeonly, {format}],
    }}
    {MAIN}
    {{
        target.Write({spelled("u32", texel)}, source.Read({spelled("i32", texel)}) * 2);
        res = {as_colour("source.Size()", size)};
    }}"""
    shader = unless_refused(source, target, glsl_version=320)
    if isinstance(shader, list):
        assert target != "glsl" and suffix not in ("2D", "2D_array", "3D")
    elif target == "msl":
        shader.validate()
    else:
        written, result = subject.image("storage"), Buffer(bytes(16))
        shader.dispatch({"res": result, "source": subject.image("storage"), "target": written})
        assert np.frombuffer(result.data, np.float32)[: len(size)].tolist() == size
        expected = subject.levels[0].copy()
        expected[tuple(texel[::-1])] *= 2
        assert np.array_equal(written.data, expected)


@pytest.mark.parametrize("target", TEXT_TARGETS)
def test_multisampled_and_one_channel_images(target):
    source = f"""
    external {{ res: storage[vec4], color: sampler2D_ms, depth: depth_sampled2D_ms }}
    external {{ counts: texture2D[u32, readwrite, r32ui] }}
    {MAIN}
    {{
        counts.Write(ivec2(0), counts.Read(ivec2(1)) + 1);
        res = vec4(color.Fetch(uvec2(4, 2), 3).x, depth.Fetch(ivec2(1), 1).x, vec2(color.Size()));
    }}"""
    shader = VettedShader(source, target)
    shader.validate()
    if target == "hlsl":  # the only one of these judges that has such images
        counts = Image(np.uint32([[0, 0], [0, 6]]), kind="storage")
        images = {
            "color": Image.multisample(np.float32(7), (5, 3)),
            "depth": Image.multisample(0.5, (5, 3), "depth32f", "sampled"),
        }
        assert computed(source, target, np.float32, 4, {**images, "counts": counts}).tolist() == [7, 0.5, 5, 3]
        assert counts.data[0, 0] == 7


@pytest.mark.parametrize("target", ["glsl", "glsl-es", "hlsl", "wgsl"])
def test_separate_samplers_filter_one_image_in_their_own_ways(target):
    source = f"""
    external {{ res: storage[vec3] }}
    [set(1)] external {{ image: sampled2D, sharp: sampler_state, soft: sampler_state }}
    fn At(state: sampler_state) -> f32 {{ return image.SampleLevel(state, vec2(0.375, 0.5), 0).x; }}
    {MAIN} {{ res = vec3(f32(image.Size().x), At(sharp), At(soft)); }}
    """
    resources = {"image": Image([[0.0, 8.0]], kind="sampled"), "sharp": Sampler("nearest"), "soft": Sampler("linear")}
    assert computed(source, target, np.float32, 4, resources).tolist() == [2, 0, 2, 0]


@pytest.mark.parametrize("target", ["glsl", "hlsl", "msl"])
def test_an_array_of_images_makes_room_for_what_follows_it(target):
    source = f"""
    external {{ res: storage[vec4], images: array[sampler2D, 3], single: sampler2D, which: uniform[i32] }}
    fn Red(image: sampler2D) -> f32 {{ return image.SampleLevel(vec2(0.5), 0).r; }}
    fn Next(inout i: i32) -> i32 {{ i += 1; return i; }}
    {MAIN}
    {{
        let i = -1;
        res = vec4(Red(single), Red(images[which]), images[Next(inout i)].SampleLevel(vec2(0), 0).r, f32(i));
    }}
    """
    shader = VettedShader(source, target)
    slots = {variable.name: each.slot for variable, each in shader.naming.resources.items()}
    assert (slots["single"], slots["images"]) == (2, 3)
    if target == "msl":
        shader.validate()
        return
    *images, single = [Image(np.full((1, 1, 4), value, np.float32)) for value in (1, 2, 3, 9)]
    resources = {"images": images, "single": single, "which": Buffer(np.int32([1, 0, 0, 0]), "uniform")}
    assert computed(source, target, np.float32, 4, resources).tolist() == [9, 2, 1, 0]
