"""Attachments, texel buffers, arrays of buffers, image atomics and shared bindings, under the validation layer."""

import re

import numpy as np
import pytest

from tests.judges.vulkan import Address, Buffer, Image, MultisampleImage, TexelBuffer, dispatch
from tests.targets.spirv.running import Probes, assert_close, compiled, computed, drawn, listing
from tests.targets.spirv.test_memory import ATOMIC_METHODS, ATOMICS

LANES = "[entry(comp), workgroup(4)] fn main([builtin(local_invocation_index)] i: u32)"


def test_input_attachments():
    source = """
    external
    {
        [attachment_index(2)] signed: input_attachment[i32],
        [attachment_index(0)] pair: array[input_attachment[f32], 2],
    }
    fn Green(a: input_attachment[f32]) -> f32 { return a.Read().y; }
    [entry(frag)] fn F() -> vec4 { return vec4(vec2(signed.Read().xw), Green(pair[0]), Green(pair[1])); }"""
    texels = np.arange(64, dtype=np.float32).reshape(4, 4, 4)
    pair = [Image(texels + 100 * i, kind="input", attachment_index=i) for i in range(2)]
    color = drawn(source, {(0, 0): Image(np.int32(-texels), kind="input", attachment_index=2), (0, 1): pair}).color
    assert_close(color, texels[..., [0, 3, 1, 1]] * [-1, -1, 1, 1] + [0, 0, 0, 100])


def test_a_multisampled_attachment_gives_each_sample():
    source = """external { [attachment_index(0)] a: input_attachment_ms[u32] }
    [entry(frag)] fn F() -> vec4 { let all: vec4; for i in 0 -> 4 all[i] = f32(a.Read(i).z); return all; }"""
    samples = np.arange(256, dtype=np.uint32).reshape(4, 4, 4, 4)
    assert_close(drawn(source, {(0, 0): MultisampleImage(samples, "input")}, samples=4).color, samples[..., 2])


@pytest.mark.parametrize("environment", ["vulkan1.0", "vulkan1.3"])
def test_texel_buffers(environment):
    probes = Probes()
    expected = {"colors.Fetch(1)": [0.2, 0.4, 0, 1], "colors.Size()": 2, "signed[1].Fetch(2u).x": -7}
    expected |= {"pairs.Read(2).xy": [5, 6], "pairs.Size()": 3, "bare.Size()": 2}
    source = f"""
    external
    {{
        res: storage[dyn_array[vec4]], colors: texel_buffer[f32], signed: array[texel_buffer[i32], 2],
        pairs: storage_texel_buffer[u32, readwrite, rg32ui], bare: storage_texel_buffer[f32, writeonly],
    }}
    [entry(comp), workgroup(1)] fn main()
    {{
        {probes.store(expected)}
        pairs.Write(0, pairs.Read(1u) * 10);
        bare.Write(1, colors.Fetch(1));
    }}"""
    colors = TexelBuffer(np.uint8([[0] * 4, [51, 102, 0, 255]]), "rgba8")
    signed = [TexelBuffer(np.int32([0, 0, each])) for each in (1, -7)]
    pairs = TexelBuffer(np.uint32([[1, 2], [3, 4], [5, 6]]), kind="storage")
    bare = TexelBuffer(np.zeros((2, 4), np.uint8), "rgba8", "storage")
    resources = [probes.buffer, colors, signed, pairs, bare]
    dispatch(compiled(source, environment), "main", {(0, i): each for i, each in enumerate(resources)})
    probes.check()
    assert (pairs.data[0].tolist(), bare.data.tolist()) == ([30, 40], colors.data.tolist())


@pytest.mark.parametrize(("scalar", "dtype", "format"), [("i32", np.int32, "r32i"), ("u32", np.uint32, "r32ui")])
def test_every_atomic_on_images_and_texel_buffers(scalar, dtype, format):
    cells = {"layers": "ivec3(i32(i), {}, 1)", "row": "{} * 4 + i"}
    lines = [
        f"{f'res[{at}][{row}][i] = ' * (name != 'Store')}{image}.Atomic{name}({texel.format(row)}"
        + {"Load": ");", "CompareExchange": ", 12, x);"}.get(name, ", x);")
        for at, (image, texel) in enumerate(cells.items())
        for row, name in enumerate(ATOMIC_METHODS)
    ]
    count = len(ATOMIC_METHODS)
    source = f"""
    external
    {{
        res: storage[array[array[array[{scalar}, 4], {count}], 2]], given: storage[array[{scalar}, 4]],
        layers: texture2D_array[{scalar}, readwrite, {format}],
        row: storage_texel_buffer[{scalar}, readwrite, {format}],
    }}
    {LANES} {{ let x = given[i]; {" ".join(lines)} }}"""
    old, x = np.array([[12, -7, 5, 1], [-10, 6, 9, 1]]).astype(dtype)
    layers = Image(np.tile(old, (2, count, 1)), "2D_array", kind="storage")
    row = TexelBuffer(np.tile(old, count), kind="storage")
    found = computed(source, dtype, (2, count, 4), {(0, 1): Buffer(x), (0, 2): layers, (0, 3): row})
    assert found.tolist() == [[(old * (name != "Store")).tolist() for name in ATOMIC_METHODS]] * 2
    left = [ATOMICS[name](old, x).tolist() for name in ATOMIC_METHODS]
    assert layers.data[1].reshape(-1, 4).tolist() == row.data.reshape(-1, 4).tolist() == left


BUFFERS = """
struct Bin { count: atomic[u32], flag: bool, items: dyn_array[u32] }
external
{
    res: storage[array[uvec4, 4]], bins: dyn_array[storage[Bin]], fixed: array[uniform[uvec2], 4],
    lists: array[storage[dyn_array[u32], readonly], 4], counts: array[texture1D[u32, readwrite, r32ui], 4],
}
fn Second(bin: storage[Bin]) -> u32 { return bin.items[1]; }
fn Double(inout x: u32) { x *= 2; }
"""
NON_UNIFORM = [
    "res[i].x = Second(bins[non_uniform(3 - i)]);",
    "res[i].y = fixed[non_uniform(i)].y;",
    "res[i].z = lists[fixed[0].x + 1].Size() * 10 + bins[fixed[0].x + 2].items.Size();",
    "for item in lists[non_uniform(i)] res[i].w += item;",
    "bins[non_uniform(i)].count.Add(i + 1);",
    "bins[non_uniform(i)].flag = i > 1;",
    "bins[non_uniform(i)].items[counts[non_uniform(i)].AtomicAdd(0, 5 + i)] += 3;",
    "Double(inout bins[non_uniform(i)].items[0]);",
]


@pytest.mark.parametrize("environment", ["vulkan1.0", "vulkan1.2"])
def test_each_invocation_picks_its_own_buffer(environment):
    bins = [Buffer(np.uint32([0, 0, 1, *range(10 * i, 11 * i + 1)])) for i in range(4)]
    fixed = [Buffer(np.uint32([0, 7 * i]), "uniform") for i in range(4)]
    lists = [Buffer(np.uint32([i + 2, 2 * i + 4])) for i in range(4)]
    counts = [Image(np.uint32([0]), "1D", kind="storage") for _ in range(4)]
    resources = {(0, 1): bins, (0, 2): fixed, (0, 3): lists, (0, 4): counts}
    source = f"{BUFFERS}{LANES} {{ {' '.join(NON_UNIFORM)} }}"
    found = computed(source, np.uint32, (4, 4), resources, environment, validate=True)
    assert found.tolist() == [[10 * (3 - i), 7 * i, 24, 3 * i + 6] for i in range(4)]
    assert [np.frombuffer(each.data, np.uint32)[:3].tolist() for each in bins] == [[i + 1, i > 1, 8] for i in range(4)]
    assert [each.data.item() for each in counts] == [5, 6, 7, 8]


def test_every_access_through_a_non_uniform_index_is_marked():
    """Lavapipe gives the same values without the decoration."""
    uses = [each for each in NON_UNIFORM if "non_uniform" in each] + ["res[0].x = bins[non_uniform(i)].items.Size();"]
    text = listing(f"{BUFFERS}{LANES} {{ {' '.join(uses)} }}", debug=True)
    pointers = re.findall(r"(%\w+) = Op(?:AccessChain %\w+ %(?:bins|fixed|lists|counts) |ImageTexelPointer)", text)
    assert len(pointers) > len(uses)
    assert [each for each in pointers if f"OpDecorate {each} NonUniform" not in text] == []


def test_one_binding_is_a_heap_of_several_types():
    source = f"""
    external
    {{
        [binding(0)] res: storage[array[vec4, 4]],
        [aliased, binding(1)] flat: dyn_array[sampler2D], [aliased, binding(1)] lines: dyn_array[sampler1D[i32]],
        [aliased, binding(2)] words: dyn_array[storage[u32]],
        [aliased, binding(2)] reals: dyn_array[storage[f32, readonly]],
    }}
    {LANES}
    {{
        let before = reals[non_uniform(i)];
        words[non_uniform(i)] = bitcast[u32](f32(i));
        let texels = vec2(flat[0].Fetch(ivec2(0), 0).x, f32(lines[1].Fetch(0, 0).x));
        res[i] = vec4(before, reals[non_uniform(i)], texels);
    }}"""
    heap = [Image(np.float32([[5]])), Image(np.int32([-6]), "1D")]
    resources = {(0, 1): heap, (0, 2): [Buffer(np.float32([9])) for _ in range(4)]}
    assert computed(source, np.float32, (4, 4), resources, validate=True).tolist() == [[9, i, 5, -6] for i in range(4)]


def test_the_last_workgroup_sees_what_the_others_wrote_before_their_fence():
    source = """
    external
    {
        res: storage[uvec2], done: storage[atomic[u32]], [coherent] parts: storage[array[u32, 32]],
        more: push_constant[ptr[u32, coherent]],
    }
    [entry(comp), workgroup(1)] fn main([builtin(workgroup_indices)] group: uvec3)
    {
        parts[group.x] = group.x;
        more[group.x] = 2;
        memory_fence();
        if (done.Add(1) != 31)
            return;
        memory_fence();
        for i in 0 -> 32
            res += uvec2(parts[i], more[i]);
    }"""
    push = Buffer(bytes(8), addresses={0: Address(Buffer(bytes(128)))})
    resources = {(0, 1): Buffer(bytes(4)), (0, 2): Buffer(bytes(128))}
    assert computed(source, np.uint32, 2, resources, groups=(32, 1, 1), push=push).tolist() == [496, 64]
    text = listing(source, debug=True)
    assert (text.count("OpMemoryBarrier %uint_1 %uint_2376"), text.count(" Coherent")) == (2, 2)
    assert "OpDecorate %parts Coherent" in text


@pytest.mark.parametrize(
    ("between", "is_coherent"),
    [("", False), *[(f"{name}();", True) for name in ("storage_barrier", "subgroup_barrier", "workgroup_fence")]],
)
def test_what_a_barrier_publishes_is_coherent(between, is_coherent):
    source = f"""external {{ words: storage[array[u32, 4]], p: push_constant[ptr[u32]] }}
    {LANES} {{ words[i] = i; p[i] = i; {between} words[i] += p[3 - i]; }}"""
    assert re.findall(r"Op(\w*)Decorate .* Coherent", listing(source)) == ["", "Member"] * is_coherent
    if is_coherent:
        # The four invocations are one subgroup, which lavapipe runs in step, so a fence is enough.
        push = Buffer(bytes(8), addresses={0: Address(Buffer(bytes(16)))})
        assert computed(source, np.uint32, 4, push=push).tolist() == [3] * 4


@pytest.mark.parametrize("environment", ["vulkan1.1", "vulkan1.3"])
def test_a_discarded_pixel_writes_nothing_though_it_goes_on_as_a_helper(environment):
    source = """
    external
    {
        counts: texture1D[u32, readwrite, r32ui], marks: storage_texel_buffer[u32, writeonly, r32ui],
        bins: array[storage[atomic[f32]], 4], p: push_constant[ptr[u32]], total: storage[ptr[atomic[u32]], readonly],
    }
    [entry(frag)] fn F([builtin(frag_coord)] at: vec4) -> vec4
    {
        let x = u32(at.x);
        if (x % 2 == 0)
            discard;
        counts.AtomicAdd(x, 1);
        marks.Write(x, uvec4(2));
        bins[non_uniform(x)].Add(0.5);
        p[x] = 3;
        total[0].Add(1);
        return vec4(ddxfine(at.x * 7));
    }"""
    counts = Image(np.zeros(4, np.uint32), "1D", kind="storage")
    marks, words = TexelBuffer(np.zeros(4, np.uint32), kind="storage"), Buffer(bytes(20))
    bins, total = [Buffer(bytes(4)) for _ in range(4)], Buffer(bytes(8), addresses={0: Address(words, 16)})
    push = Buffer(bytes(8), addresses={0: Address(words)})
    frame = drawn(source, {(0, 0): counts, (0, 1): marks, (0, 2): bins, (0, 3): total}, environment, push=push)
    assert_close(frame.color[..., 0], [0, 7, 0, 7])
    assert (counts.data.ravel().tolist(), marks.data.ravel().tolist()) == ([0, 4, 0, 4], [0, 2, 0, 2])
    assert np.frombuffer(b"".join(each.data for each in bins), np.float32).tolist() == [0, 2, 0, 2]
    assert np.frombuffer(words.data, np.uint32).tolist() == [0, 3, 0, 3, 8]
    text = listing(source, target_env=environment)
    (bin,) = re.findall(r"OpAtomicFAddEXT %\w+ (%\w+)", text)
    assert f"OpDecorate {bin} NonUniform" in text
