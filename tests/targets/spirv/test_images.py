"""Every shape, component type, format and method of images."""

import itertools
import re

import numpy as np
import pytest

import shaderlang
from shaderlang.check.expressions.methods import builtin_methods
from shaderlang.ir import types
from shaderlang.ir.operations import OPERATIONS
from tests.judges.vulkan import Buffer, Image, Sampler
from tests.judges.vulkan.formats import FORMATS
from tests.targets.spirv.running import assert_close, computed, declared, drawn, listing

DTYPES = {"f32": np.float32, "i32": np.int32, "u32": np.uint32}
SHAPES = {shape.suffix: shape for shape in types.SHAPES if not shape.is_multisampled}
#: The texel that the tests aim at, as x, y, z, in a level that is 4 wide.
TEXEL = (1, 2, 3)


def spelled(scalar, numbers):
    return f"{f'vec{len(numbers)}[{scalar}]' if len(numbers) > 1 else scalar}({', '.join(map(str, numbers))})"


class Subject:
    """An image of two levels with another number in every channel of every texel, and where to aim in it."""

    def __init__(self, shape, scalar, is_depth=False):
        self.shape, self.is_cube = shape, shape.dimension == "cube"
        layers = [(6 if self.is_cube else 1) * (3 if shape.is_arrayed else 1)] * (self.is_cube or shape.is_arrayed)
        self.levels = []
        for level, width in enumerate((4, 2)):
            axes = (*layers, *[width] * shape.extents, 1 if is_depth else 4)
            numbers = np.arange(np.prod(axes)).reshape(axes) + 2000 * level - 50 * (scalar == "i32")
            self.levels.append((numbers / 4096 if is_depth else numbers).astype(DTYPES[scalar]))
        # The face +Z, of the second cube.
        self.layer = [(6 if self.is_cube else 1) * shape.is_arrayed + 4 * self.is_cube][: len(layers)]
        self.texel = TEXEL[: shape.extents]
        point = [(x + 0.5) / 4 for x in self.texel]
        point = [2 * point[0] - 1, 1 - 2 * point[1], 1] if self.is_cube else point
        self.point = spelled("f32", point + [1] * shape.is_arrayed)
        self.size = [4] * shape.extents + [3] * shape.is_arrayed

    def at(self, level=0, shift=(0, 0, 0)):
        texel = [(x >> level) + step for x, step in zip(self.texel, shift)]
        return np.resize(self.levels[level][(*self.layer, *texel[::-1])], 4)

    def step(self, x, y=0):
        """What moves a point across the image."""
        return spelled("f32", [x, y, 0, 0][: self.shape.axes + self.shape.is_arrayed])

    def image(self, kind, **more):
        mips = self.levels[1:] if kind != "storage" else ()
        return Image(self.levels[0], self.shape.suffix.lstrip("_"), kind=kind, mips=mips, **more)


def uses(subject, method, is_depth):
    """Arguments for a method, each with what it then gives."""
    shape, point, at = subject.shape, subject.point, subject.at
    offset = f"offset: {spelled('i32', [-1] * shape.axes)}"

    def with_offset(arguments, expected):
        shifted = [] if subject.is_cube else [(f"{arguments}, {offset}", expected((-1, -1, -1)))]
        return [(arguments, expected((0, 0, 0))), *shifted]

    # A little past the centre, so that the texel is the first of the four that are gathered.
    nudged = f"{point} + {subject.step(0.05, -0.05 if subject.is_cube else 0.05)}"
    corners = np.array([(0, 1, 0), (1, 1, 0), (1, 0, 0), (0, 0, 0)])
    if method == "GatherDepthComp":
        depth = at()[0] + 1.5 / 4096
        return with_offset(f"{nudged}, {depth}", lambda shift: [depth < at(0, each + shift)[0] for each in corners])
    if method == "QueryLevel":
        # The point moves four texels for each pixel, which asks for a level that there is not.
        return [(f"({point} + 4 * drift).{'xyz'[: shape.axes]}", [1, 2])]
    if "DepthComp" in method:
        depth = at()[0]
        found = [(f"{point}, {depth - 1e-4}", [1]), (f"{point}, {depth + 1e-4}", [0])]
        return found + [(f"{point}, {depth - 1e-4}, {offset}", [0])] * (not subject.is_cube)
    if method == "Fetch":
        texels = [[*[x >> level for x in subject.texel], *subject.layer] for level in (0, 1)]
        moved = f"{spelled('i32', texels[0])}, 0, {offset}", at(0, (-1, -1, -1))
        return [(f"{spelled('i32', texels[0])}, 0", at()), (f"{spelled('u32', texels[1])}, 1u", at(1)), moved]
    if method == "Gather":
        channel = 0 if is_depth else 2
        return with_offset(f"{nudged}, {channel}", lambda shift: [at(0, each + shift)[channel] for each in corners])
    steep, level = spelled("f32", [4] * min(shape.axes, 2) + [0] * (shape.axes > 2)), spelled("f32", [0] * shape.axes)
    halved = [size // 2 for size in subject.size[: shape.extents]] + subject.size[shape.extents :]
    return {
        "Sample": with_offset(point, lambda shift: at(0, shift)),
        # The point moves one texel for each pixel, which is level 0 before the bias.
        "SampleBias": [(f"{point} + drift, 1.25", at(1)), *with_offset(f"{point}, 0", lambda shift: at(0, shift))],
        "SampleLevel": [(f"{point}, 1", at(1)), *with_offset(f"{point}, 0", lambda shift: at(0, shift))],
        "SampleGrad": [
            (f"{point}, {steep}, {level}", at(1)),
            (f"{point}, {level}, {steep}", at(1)),
            *with_offset(f"{point}, {level}, {level}", lambda shift: at(0, shift)),
        ],
        "Size": [("", subject.size), ("1", halved)],
        "Levels": [("", [2])],
    }[method]


def as_colour(call, expected):
    """The result of a call as a `vec4`."""
    count = len(expected)
    return f"vec4({f'vec{count}' if count > 1 else 'f32'}({call}){', 0' * (4 - count)})"


SAMPLED = [
    (kind, suffix, scalar, is_depth)
    for kind, suffix, (scalar, is_depth) in itertools.product(
        ["sampler", "sampled"], SHAPES, [("f32", False), ("i32", False), ("u32", False), ("f32", True)]
    )
    if not (is_depth and suffix == "3D")
]


@pytest.mark.parametrize(("kind", "suffix", "scalar", "is_depth"), SAMPLED)
def test_every_method_of_a_sampled_image(kind, suffix, scalar, is_depth):
    shape = SHAPES[suffix]
    subject, type = Subject(shape, scalar, is_depth), types.image(kind, shape, is_depth, getattr(types, scalar.upper()))
    calls = {}
    for method in builtin_methods(type):
        state = "state, " if kind == "sampled" and OPERATIONS[f"image.{method}"].takes_sampler else ""
        # Of a depth, only the first channel counts.
        is_raw = is_depth and method in ("Fetch", "Sample", "SampleLevel")
        image = "image" if not is_depth or "DepthComp" in method else "raw"
        state = state if image == "image" or not state else "plain, "
        for each, expected in uses(subject, method, is_depth):
            calls[f"{image}.{method}({state}{each}){'.x' * is_raw}"] = expected[: 1 if is_raw else 4]
    stores = "\n".join(f"found[{i}] = {as_colour(*call)};" for i, call in enumerate(calls.items()))
    drift = subject.step(f"(p.x - 0.5) / {2 if subject.is_cube else 4}")
    source = f"""
    external {{ res: storage[array[vec4, {len(calls)}]], image: {type} }}
    external {{ state: {"comparison" if is_depth else "sampler"}_state, raw: {type}, plain: sampler_state }}
    [entry(frag)] fn F([builtin(frag_coord)] p: vec4) -> vec4
    {{
        let drift = {drift};
        let found: array[vec4, {len(calls)}];
        {stores}
        res = found;
        return p;
    }}"""
    sampler, result = Sampler(compare="less" if is_depth else None), Buffer(bytes(16 * len(calls)))
    image = subject.image(kind.replace("sampler", "combined"), sampler=sampler, format="depth32f" if is_depth else None)
    raw = subject.image(image.kind, format=image.format)
    drawn(source, {(0, 0): result, (0, 1): image, (0, 2): sampler, (0, 3): raw, (0, 4): Sampler()}, size=(1, 1))
    found = np.frombuffer(result.data, np.float32).reshape(-1, 4).tolist()
    assert dict(zip(calls, found)) == {call: [*map(float, each), 0, 0, 0][:4] for call, each in calls.items()}


@pytest.mark.parametrize("kind", ["sampler", "sampled"])
@pytest.mark.parametrize(("prefix", "scalar"), [("", "f32"), ("", "i32"), ("", "u32"), ("depth_", "f32")])
def test_multisampled_images(kind, prefix, scalar):
    source = f"""external {{ res: storage[vec4], image: {prefix}{kind}2D_ms[{scalar}] }}
    [entry(comp), workgroup(1)] fn main()
        {{ res = vec4(f32(image.Fetch(uvec2(4, 2), 3).x), vec2(image.Size()), f32(image.Samples())); }}"""
    value, format = (0.5, "depth32f") if prefix else (DTYPES[scalar](7), None)
    image = Image.multisample(value, (5, 3), format, kind.replace("sampler", "combined"))
    assert computed(source, np.float32, 4, {(0, 1): image}).tolist() == [value, 5, 3, 4]


@pytest.mark.parametrize("scalar", DTYPES)
@pytest.mark.parametrize("suffix", SHAPES)
def test_every_shape_of_storage_image(suffix, scalar):
    subject, format = Subject(SHAPES[suffix], scalar), {"f32": "rgba32f", "i32": "rgba32i", "u32": "rgba32ui"}[scalar]
    texel, size = [*subject.texel, *subject.layer], subject.size
    source = f"""
    external
    {{
        res: storage[vec4], source: texture{suffix}[{scalar}, readonly, {format}],
        target: texture{suffix}[{scalar}, writeonly],
    }}
    [entry(comp), workgroup(1)] fn main()
    {{
        target.Write({spelled("u32", texel)}, source.Read({spelled("i32", texel)}) * 2);
        res = {as_colour("source.Size()", size)};
    }}"""
    target = subject.image("storage")
    found = computed(source, np.float32, 4, {(0, 1): subject.image("storage"), (0, 2): target})
    assert found[: len(size)].tolist() == size
    expected = subject.levels[0].copy()
    expected[tuple(texel[::-1])] *= 2
    assert np.array_equal(target.data, expected)


#: The word for (1, 0.5, 0, 1), or for (3, 2, 1, 1) in integers, and what is read back.
PACKED = {
    "r11f_g11f_b10f": (15 << 6 | 14 << 17, [1, 0.5, 0, 1]),
    "rgb10_a2": (1023 | 341 << 10 | 3 << 30, [1, 1 / 3, 0, 1]),
    "rgb10_a2ui": (3 | 2 << 10 | 1 << 20 | 1 << 30, [3, 2, 1, 1]),
}


@pytest.mark.parametrize(("name", "component"), types.IMAGE_FORMATS.items(), ids=str)
def test_every_storage_format_reads_and_writes(name, component):
    format = FORMATS[name]
    stored = np.array([100, -3 if np.dtype(format.dtype).kind != "u" else 3, 20, 7][: format.channels], format.dtype)
    is_normalised = component is types.F32 and stored.dtype.kind != "f"
    seen = (stored / np.iinfo(format.dtype).max if is_normalised else stored).tolist()
    seen += [0, 0, 0, 1][format.channels :]
    stored, seen = PACKED.get(name, (stored, seen))
    source = f"""external {{ res: storage[vec4], image: texture2D[{component}, readwrite, {name}] }}
    [entry(comp), workgroup(1)] fn main()
    {{
        res = vec4(image.Read(ivec2(0)));
        image.Write(ivec2(1, 0), image.Read(ivec2(0)));
    }}"""
    image = Image(np.array([[stored, 0 * stored]], format.dtype), format=name, kind="storage")
    assert_close(computed(source, np.float32, 4, {(0, 1): image}), seen, 1e-6)
    assert np.array_equal(image.data[0, 1], stored)
    spelling = re.search(r"OpTypeImage .* (\w+)", listing(source))[1]
    assert spelling.lower() == name.replace("_", "")


def plain(value, **arguments):
    return Image(np.full((1, 1, 4), value, np.float32), **arguments)


def test_separate_samplers_filter_one_image_in_their_own_ways():
    source = """
    external { res: storage[vec2], image: sampled1D, states: array[sampler_state, 2] }
    fn At(image: sampled1D, state: sampler_state, x: f32) -> f32
    {
        return image.SampleLevel(state, x > 0 ? Twice(x) : x, 0).x;
    }
    fn Twice(x: f32) -> f32 { return 2 * x; }
    [entry(comp), workgroup(1)] fn main() { res = vec2(At(image, states[0], 0.1875), At(image, states[1], 0.1875)); }
    """
    resources = {(0, 1): Image([0.0, 8.0], "1D", kind="sampled"), (0, 2): [Sampler("nearest"), Sampler("linear")]}
    assert computed(source, np.float32, 2, resources).tolist() == [0, 2]


def test_arrays_of_images_and_their_elements_are_parameters():
    source = """
    external { res: storage[vec4], images: array[sampler2D, 3], single: sampler2D, which: uniform[i32] }
    fn Red(image: sampler2D) -> f32 { return image.SampleLevel(vec2(0.5), 0).r; }
    fn Nth(table: array[sampler2D, 3], i: i32) -> f32 { return Red(table[i]); }
    [entry(comp), workgroup(1)] fn main()
    {
        res = vec4(Red(single), Red(images[2]), Red(images[which]), Nth(images, which - 1));
    }
    """
    resources = {(0, 1): [plain(1), plain(2), plain(3)], (0, 2): plain(9), (0, 3): Buffer(np.int32([1]), "uniform")}
    assert computed(source, np.float32, 4, resources).tolist() == [9, 3, 2, 1]


BINDLESS = """
external
{
    res: storage[dyn_array[vec4]], table: dyn_array[sampler2D], images: dyn_array[sampled2D],
    states: dyn_array[sampler_state], stores: dyn_array[texture2D[f32, readonly, rgba32f]],
}
fn Through(image: sampler2D) -> vec4 { return image.SampleLevel(vec2(0.5), 0); }
[entry(comp), workgroup(4)] fn main([builtin(local_invocation_index)] i: u32) { res[i] = USE; }
"""
BINDLESS_USES = {
    "table[non_uniform(i)].SampleLevel(vec2(0.5), 0)": "OpLoad",
    "table[non_uniform(i)].Fetch(ivec2(0), 0)": "OpImage",
    "Through(table[non_uniform(i)])": "OpLoad",
    "images[non_uniform(i)].SampleLevel(states[0], vec2(0.5), 0)": "OpSampledImage",
    "images[3].SampleLevel(states[non_uniform(i)], vec2(0.5), 0)": "OpSampledImage",
    "stores[non_uniform(i)].Read(ivec2(0))": "OpLoad",
}


@pytest.mark.parametrize("environment", ["vulkan1.1", "vulkan1.2"])
@pytest.mark.parametrize(("use", "maker"), BINDLESS_USES.items())
def test_non_uniform_reaches_the_operand_that_is_sampled(use, maker, environment):
    """Lavapipe gives the same values without the decoration, so this reads the code."""
    text = listing(BINDLESS.replace("USE", use), target_env=environment)
    (operand,) = re.findall(r"OpImage(?:Sample\w+|Fetch|Read) %\w+ (%\w+)", text)
    assert f"OpDecorate {operand} NonUniform" in text
    assert f"{operand} = {maker} " in text
    indexing = f"{'Storage' if 'stores' in use else 'Sampled'}ImageArrayNonUniformIndexing"
    assert declared(text, "Capability") == {"Shader", "ShaderNonUniform", "RuntimeDescriptorArray", indexing}


def test_an_index_that_is_not_marked_is_not_decorated():
    assert "NonUniform" not in listing(BINDLESS.replace("USE", "Through(table[i])"))


@pytest.mark.parametrize(("offset", "is_constant"), [("step", False), ("Step()", True)])
def test_the_offset_of_a_gather_need_not_be_constant(offset, is_constant):
    source = f"""external {{ res: storage[vec4], image: sampler2D, step: uniform[ivec2] }}
    fn Step() -> ivec2 {{ return ivec2(1, -1); }}
    [entry(comp), workgroup(1)] fn main() {{ res = image.Gather(vec2(0.5), 0, offset: {offset}); }}"""
    texels = np.arange(16, dtype=np.float32).reshape(4, 4, 1).repeat(4, 2)
    resources = {(0, 1): Image(texels), (0, 2): Buffer(np.int32([1, -1]), kind="uniform")}
    assert computed(source, np.float32, 4, resources, validate=True).tolist() == [6, 7, 3, 2]
    needs = shaderlang.compile_source(source).reflection["entry_points"][0]["needs"]["spv"]
    assert ("shaderImageGatherExtended" in needs.get("features", [])) != is_constant
