"""Buffers, constants from the host, and what invocations share."""

import struct

import numpy as np
import pytest

import shaderlang
from shaderlang.ir.operation import Family
from shaderlang.ir.operations import of_family
from tests.judges.vulkan import Buffer, Image
from tests.targets.spirv.running import compiled, computed, listing

MAIN = "[entry(comp), workgroup(1)] fn main()"


def test_push_constants():
    source = f"""
    struct Pushed {{ flag: bool, scale: vec3, numbers: array[f32, 2], m: mat2 }}
    external {{ res: storage[vec4], pushed: push_constant[Pushed] }}
    {MAIN} {{ let p = pushed; res = vec4(p.scale.z, pushed.numbers[i32(p.flag)], p.m[1]); }}
    """
    push = struct.pack("<I12x3f2f4x4f", 5, *range(1, 10))
    assert computed(source, np.float32, 4, push=push).tolist() == [3, 5, 8, 9]


@pytest.mark.parametrize(
    ("specialization", "expected"),
    [
        (None, [1, -3, 8, 0.5, 0.25, 2, 28, 16]),
        (
            dict(
                enumerate(
                    [bytes(4), np.int32([4]), np.uint32([3]), np.float32([1.5]), np.float64([9]), np.float16([7])]
                )
            ),
            [0, 4, 3, 1.5, 9, 7, 3, 6],
        ),
    ],
)
def test_specialisation_constants(specialization, expected):
    source = f"""
    [constant_id(0)] option Flag: bool = true;
    [constant_id(1)] option Signed: i32 = -3;
    [constant_id(2)] option Count: u32 = 8;
    [constant_id(3)] option Single: f32 = 0.5;
    [constant_id(4)] option Double: f64 = 0.25;
    [constant_id(5)] option Half: f16 = 2;
    external {{ res: storage[array[f32, 8]] }}
    {MAIN}
    {{
        let sum = 0u;
        for i in 0 -> Count
            sum += i;
        let table = array(Count, Count.xx.y * 2);
        let twice = table[i32(Single > 0)];
        res = array(f32(Flag), f32(Signed), f32(Count.x), Single, f32(Double), f32(Half), f32(sum), f32(twice));
    }}
    """
    assert computed(source, np.float32, 8, specialization=specialization).tolist() == expected
    assert "SpecId 2" not in listing(source, options={"Count": 2})


@pytest.mark.parametrize("environment", ["vulkan1.0", "vulkan1.3"])
def test_halves_in_every_kind_of_buffer(environment):
    source = f"""
    struct Halves {{ a: f16, b: vec2[f16], c: vec3[f16], d: f16, m: mat2[f16] }}
    external {{ res: storage[array[Halves, 2]], given: uniform[Halves], pushed: push_constant[Halves] }}
    {MAIN} {{ res[0] = given; res[1] = pushed; res[1].c.zx *= 2; }}
    """
    numbers = np.arange(1, 25, dtype=np.float16)
    resources = {(0, 1): Buffer(numbers, "uniform")}
    result = computed(source, np.float16, (2, 12), resources, environment, push=numbers[:12])
    assert result.tolist() == [[1, 0, 3, 4, 5, 6, 7, 8, 9, 10, 17, 18], [1, 0, 3, 4, 10, 6, 14, 8, 9, 10, 11, 12]]


@pytest.mark.parametrize("environment", ["vulkan1.0", "vulkan1.2"])
def test_views_are_parameters_and_know_their_length(environment):
    source = f"""
    struct Row {{ cells: array[i32, 2] }}
    struct Table {{ first: i32, rows: dyn_array[Row] }}
    external {{ res: storage[dyn_array[i32]], table: storage[Table, readonly] }}
    fn Sum(row: storage[Row, readonly]) -> i32 {{ return row.cells[0] + row.cells[1]; }}
    fn Fill(target: storage[dyn_array[i32]], source: storage[Table, readonly])
    {{
        for i in 0 -> source.rows.Size()
            target[i] = Sum(source.rows[i]);
        target[target.Size() - 1] = source.first;
    }}
    {MAIN} {{ Fill(res, table); }}
    """
    resources = {(0, 1): Buffer(np.int32([9, 1, 2, 3, 4, 5, 6]))}
    assert computed(source, np.int32, 5, resources, environment).tolist() == [3, 7, 11, 0, 9]


def test_big_buffers_are_copied_in_loops():
    source = f"""
    struct Item {{ flag: bool, numbers: array[f32, 40] }}
    struct Big {{ items: array[Item, 3], last: array[f32, 100] }}
    external {{ res: storage[Big], given: uniform[Big] }}
    {MAIN} {{ let copy = given; copy.last[99] = -1; res = copy; }}
    """
    numbers = np.arange(223 * 4, dtype=np.float32)
    expected = numbers[::4].copy()
    expected[[0, 41, 82]] = np.uint32([0, 1, 1]).view(np.float32)
    expected[-1] = -1
    assert np.array_equal(computed(source, np.float32, 223, {(0, 1): Buffer(numbers, "uniform")}), expected)


@pytest.mark.parametrize(
    "body",
    [
        "let a: array[vec4, 50000000]; a[n] = vec4(1); res[0] = a[n + 1];",
        "let a: Wrapped; a.items[7] = vec4(1); res[0] = a.items[8];",
        "let a: array[vec4, 50000000]; res = a;",
        "res = other;",
        "res[0] = kept[n]; kept[1] = res[1];",
        "let a: array[Ones, 50000000]; res[0] = a[n].value;",
        "let a: Nested; a.rows[n][3].value.x = 2; res[0] = a.rows[2][n].value;",
        "res[0] = ones[n].value; ones[1].value = res[1];",
    ],
)
def test_huge_arrays_make_small_code(body):
    source = f"""
    struct Wrapped {{ items: array[vec4, 50000000] }}
    struct Ones {{ value: vec4 = vec4(1) }}
    struct Nested {{ first: f32 = 2, rows: array[array[Ones, 70000], 300] }}
    let kept: array[vec4, 50000000];
    let ones: array[Ones, 60000];
    external {{ res: storage[array[vec4, 50000000]], other: storage[array[vec4, 50000000]], n: uniform[i32] }}
    {MAIN} {{ {body} }}
    """
    if "Ones, 5" in body or "Nested" in body:
        with pytest.raises(shaderlang.CompileError, match="limit-exceeded"):
            compiled(source)
    else:
        assert len(compiled(source)) < (250_000 if "ones" in body else 2000)


def test_a_long_array_starts_at_zero_each_time():
    source = f"""external {{ res: storage[array[i32, 3]] }}
    {MAIN}
    {{
        for i in 0 -> 3 {{ let a: array[i32, 100]; a[i + 1] = 5; a[99] += i; res[i] = a[i] + a[i + 1] + a[99]; }}
    }}"""
    assert computed(source, np.int32, 3).tolist() == [5, 6, 7]


#: What each method leaves where there was `old`, given `x`.
ATOMIC_METHODS = of_family(Family.ATOMIC)
ATOMICS = {
    "Load": lambda old, x: old,
    "Store": lambda old, x: x,
    "Add": np.add,
    "Sub": np.subtract,
    "Min": np.minimum,
    "Max": np.maximum,
    "And": np.bitwise_and,
    "Or": np.bitwise_or,
    "Xor": np.bitwise_xor,
    "Exchange": lambda old, x: x,
    "CompareExchange": lambda old, x: np.where(old == 12, x, old),
}


@pytest.mark.parametrize("space", ["cells", "tile"])
@pytest.mark.parametrize(("scalar", "dtype"), [("i32", np.int32), ("u32", np.uint32)])
def test_every_atomic(space, scalar, dtype):
    lines = []
    for row, name in enumerate(ATOMIC_METHODS):
        cell, arguments = f"{space}.at[i]", {"Load": "", "CompareExchange": "12, x"}.get(name, "x")
        call = f"{cell}.{name}({arguments});"
        lines += [f"{cell}.Store(old);", call if name == "Store" else f"res[{row}][0][i] = {call}"]
        lines += [f"res[{row}][1][i] = {cell}.Load();"]
    source = f"""
    struct Cells {{ before: f32, at: array[atomic[{scalar}], 3] }}
    external {{ res: storage[dyn_array[array[array[{scalar}, 3], 2]]], given: storage[dyn_array[{scalar}]] }}
    external {{ cells: storage[Cells] }}
    shared tile: Cells;
    [entry(comp), workgroup(3)] fn main([builtin(local_invocation_index)] i: u32)
    {{
        let old = given[i];
        let x = given[3 + i];
        {" ".join(lines)}
    }}"""
    old, x = given = np.array([[12, -7, 5], [-10, 6, 9]]).astype(dtype)
    result = computed(source, dtype, (len(ATOMIC_METHODS), 2, 3), {(0, 1): Buffer(given), (0, 2): Buffer(bytes(16))})
    expected = {name: [(old * (name != "Store")).tolist(), ATOMICS[name](old, x).tolist()] for name in ATOMIC_METHODS}
    assert dict(zip(ATOMIC_METHODS, result.tolist())) == expected


def test_atomics_count_across_workgroups():
    source = """external { res: storage[atomic[u32]] }
    [entry(comp), workgroup(64)] fn main([builtin(global_invocation_indices)] at: uvec3) { res.Add(at.x); }"""
    assert computed(source, np.uint32, 1, groups=(50, 1, 1)) == sum(range(3200))


@pytest.mark.parametrize(
    ("write", "barrier", "read", "semantics"),
    [
        ("tile[i] = i", "workgroup_barrier", "tile[63 - i]", 0x108),
        ("words[i] = i", "storage_barrier", "words[63 - i]", 0x848),
        ("image.Write(i, uvec4(i))", "storage_barrier", "image.Read(63 - i).x", 0x848),
    ],
)
def test_a_barrier_shows_what_others_wrote(write, barrier, read, semantics):
    source = f"""
    external {{ res: storage[array[u32, 64]], words: storage[array[u32, 128]] }}
    external {{ image: texture1D[u32, readwrite, r32ui] }}
    shared tile: array[u32, 64];
    [entry(comp), workgroup(64)] fn main([builtin(local_invocation_index)] i: u32)
    {{
        {write};
        let early = {read};
        {barrier}();
        res[i] = {read};
        words[64 + i] = early;
    }}"""
    resources = {(0, 1): Buffer(bytes(512)), (0, 2): Image(np.zeros(64, np.uint32), "1D", kind="storage")}
    assert computed(source, np.uint32, 64, resources).tolist() == list(range(63, -1, -1))
    text = listing(source)
    assert f"OpControlBarrier %uint_2 %uint_2 %uint_{semantics}" in text
    assert text.count("Coherent") == (2 + ("image" in write) if barrier == "storage_barrier" else 0)
