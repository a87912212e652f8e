"""Each target reads and writes each member of random nested structs at its reflected offset."""

import random
import re
import struct

import numpy as np
import pytest

import shaderlang
from tests.judges.vulkan import Buffer
from tests.support.targets import TEXT_TARGETS
from tests.support.vendors import VettedShader
from tests.targets.text.running import MAIN

PACKING = {"f16": "<e", "f32": "<f", "f64": "<d", "i32": "<i", "u32": "<I", "bool": "<I"}
WIDE_SCALARS = {"glsl": ["f64"], "glsl-es": [], "hlsl": ["f16", "f64"], "msl": ["f16"], "wgsl": ["f16"]}
LAYOUTS = ["std140", "std430", "scalar"]
MOST_SCALARS = 36


def random_type(rng, scalars, structs, depth=0):
    """Its name, and how many scalars it has."""
    kind = rng.choice(
        ["scalar", "vector", "vector", "matrix", *["struct"] * 2 * bool(structs), *["array"] * (2 - depth)]
    )
    if kind == "array":
        length, (element, count) = rng.randint(1, 3), random_type(rng, scalars, structs, depth + 1)
        return f"array[{element}, {length}]", length * count
    if kind == "struct":
        return rng.choice(structs)
    scalar = rng.choice(scalars + ["i32", "u32", "bool"] * (kind != "matrix"))
    columns, rows = rng.randint(2, 4), rng.choice([2, 3, 3, 4])
    shapes = {"vector": (f"vec{rows}[{scalar}]", rows), "matrix": (f"mat{columns}x{rows}[{scalar}]", columns * rows)}
    return shapes.get(kind, (scalar, 1))


def with_offsets(rng, head, fields, layout):
    """The fields in a random order in memory, with gaps. One without an `offset` follows the one before it."""
    probes = [f"[layout({layout})] struct P{at} {{ a: f16, {field} }}" for at, field in enumerate(fields)]
    probes += [f"external {{ p{at}: storage[P{at}] }}" for at in range(len(fields))]
    resources = shaderlang.compile_source(f"{head} {' '.join(probes)} {MAIN} {{ }}").reflection["resources"]
    # After two bytes, a field starts at its alignment.
    alignments = [each["members"][1]["offset"] for each in resources]
    placed, end, previous = list(fields), 0, None
    for at in sorted(range(len(fields)), key=lambda at: at + rng.uniform(0, 2.5)):
        follows = previous == at - 1 and rng.random() < 0.5
        start = -(-(end + (0 if follows else rng.choice([0, 2, 4, 20, 100]))) // alignments[at]) * alignments[at]
        placed[at] = fields[at] if follows else f"[offset({start})] {fields[at]}"
        end, previous = start + resources[at]["members"][1]["size"], at
    return placed


def random_structs(rng, scalars, layout, has_offsets):
    lines, structs = ["struct Empty { }"], [("Empty", 0)] * (rng.random() < 0.3)
    for name, most in [("Inner", 8), ("Middle", 16), ("Outer", MOST_SCALARS)]:
        fields = []
        while not most / 3 < sum(count for _, count in fields) <= most:
            fields = [random_type(rng, scalars, structs) for _ in range(rng.randint(1, 6))]
        declared = [f"m{index}: {type}" for index, (type, _) in enumerate(fields)]
        listed = ", ".join(with_offsets(rng, "\n".join(lines), declared, layout) if has_offsets else declared)
        lines.append(f"[layout({layout})] " * (name == "Outer") + f"struct {name} {{ {listed} }}")
        structs.append((name, sum(count for _, count in fields)))
    return "\n".join(lines)


def scalars_in(member, path, start):
    """The path, type and offset of each scalar, from the reflection alone. Indices are only known at run time."""
    type, offset, places = member["type"], start + member["offset"], []
    lengths = [int(length) for length in re.findall(r", (\d+)\]", type)][::-1]
    for index in np.ndindex(*lengths):
        at = offset + (np.ravel_multi_index(index, lengths) * member["size"] // np.prod(lengths) if lengths else 0)
        places.append((path + "".join(f"[zero + {each}]" for each in index), int(at)))
    shape = re.search(r"(?:vec(\d)|mat(\d)(?:x(\d))?)?\[?\b(f16|f32|f64|i32|u32|bool)\b", type)
    for inner, at in places:
        if not shape:
            for each in member.get("members", ()):
                yield from scalars_in(each, f"{inner}.{each['name']}", at)
            continue
        size, columns, rows, scalar = shape.groups()
        width = struct.calcsize(PACKING[scalar])
        for column in range(int(columns or 1)):
            for row in range(int(size or rows or columns or 1)):
                component = (f".{'xyzw'[row]}", f"[zero + {row}]")[(at + column) % 3 == 1] if size or columns else ""
                yield (
                    inner + f"[zero + {column}]" * bool(columns) + component,
                    scalar,
                    at + column * member.get("matrix_stride", 0) + row * width,
                )


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("target", TEXT_TARGETS)
def test_each_member_is_at_its_reflected_offset(target, seed):
    rng, layout = random.Random(f"{target} {seed}"), LAYOUTS[seed % 3]
    head = random_structs(rng, ["f32", *WIDE_SCALARS[target] * (seed % 6 >= 3)], layout, has_offsets=seed >= 6)
    head += """
    external
    {
        fixed: uniform[Outer], given: storage[Outer, readonly], whole: storage[Outer], parts: storage[Outer],
        res: storage[dyn_array[f32]],
    }"""
    reflected = shaderlang.compile_source(f"{head} {MAIN} {{ }}").reflection["resources"][0]
    places = [place for member in reflected["members"] for place in scalars_in(member, f".{member['name']}", 0)]
    data, numbers = bytearray(-(-reflected["size"] // 16) * 16), []
    for number, (_, scalar, offset) in enumerate(places, 1):
        numbers.append(rng.randint(0, 1) if scalar == "bool" else -number if scalar == "i32" else number)
        struct.pack_into(PACKING[scalar], data, offset, numbers[-1])

    # Parts are read from a uniform buffer and written to storage; wholes pass through variables, in both directions.
    moves = "\n".join(
        f"parts{path} = fixed{path}; res[{at}] = f32(copy{path});" for at, (path, *_) in enumerate(places)
    )
    source = f"{head} {MAIN} {{ let zero = i32(res[0]); let copy = given; whole = fixed; {moves} }}"
    outputs = {
        "whole": Buffer(bytes(len(data))),
        "parts": Buffer(bytes(len(data))),
        "res": Buffer(bytes(4 * len(places))),
    }
    VettedShader(source, target).dispatch({"fixed": Buffer(data, "uniform"), "given": Buffer(data), **outputs})
    assert np.frombuffer(outputs["res"].data, np.float32).tolist() == numbers, head
    for name in ("whole", "parts"):
        found = [struct.unpack_from(PACKING[scalar], outputs[name].data, offset)[0] for _, scalar, offset in places]
        assert found == numbers, f"{name}: {head}"


@pytest.mark.parametrize("target", TEXT_TARGETS)
def test_a_struct_that_fits_has_no_twin(target):
    source = f"""struct Light {{ color: vec4, to_world: mat4, range: f32 }} struct Two {{ a: f32, b: u32 }}
    external {{ pushed: push_constant[Two] }}
    external {{ light: uniform[Light], res: storage[vec4] }}
    {MAIN} {{ let copy = light; res = copy.to_world * copy.color * pushed.a; }}"""
    text = VettedShader(source, target).text
    assert not re.search("pack|padding|Light_|Two_", text)
    assert "pushed.a" in text


def test_metal_asserts_offsets_and_sizes():
    source = f"struct S {{ a: vec3, b: bool }} external {{ res: storage[S] }} {MAIN} {{ res.b = true; }}"
    shader = VettedShader(source, "msl")
    assert "offsetof(S_std430, b) == 12" in shader.text
    assert "sizeof(S_std430) == 16" in shader.text
    shader.codes = {entry: code.replace("packed_float3 a", "float3 a") for entry, code in shader.codes.items()}
    with pytest.raises(AssertionError, match="not the host's layout"):
        shader.validate()


@pytest.mark.parametrize("target", TEXT_TARGETS)
def test_push_constants_keep_their_layout_in_a_uniform_buffer(target):
    source = f"""
    struct Pushed {{ flag: bool, scale: vec3, numbers: array[f32, 2], m: mat2 }}
    external {{ res: storage[vec4], pushed: push_constant[Pushed] }}
    {MAIN} {{ let p = pushed; res = vec4(p.scale.z, pushed.numbers[i32(p.flag)], p.m[1]); }}
    """
    output, pushed = Buffer(bytes(16)), Buffer(struct.pack("<I12x3f2f4x4f8x", 5, *range(1, 10)), "uniform")
    VettedShader(source, target).dispatch({"res": output, "pushed": pushed})
    assert struct.unpack("<4f", output.data) == (3, 5, 8, 9)


@pytest.mark.parametrize("target", TEXT_TARGETS)
def test_swizzled_stores_lengths_and_atomics_in_a_tight_buffer(target):
    source = f"""
    [layout(scalar)] struct Item {{ on: bvec2, at: vec3, hits: atomic[u32] }}
    [layout(scalar)] struct Items {{ count: u32, items: dyn_array[Item] }}
    external {{ res: storage[Items] }}
    let calls: i32 = 0;
    fn Next() -> i32 {{ calls += 1; return calls; }}
    fn Swap(inout v: vec2) {{ v = v.yx; }}
    {MAIN}
    {{
        res.count = res.items.Size();
        res.items[Next()].at.zx = vec2(f32(Next()), 7);
        res.items[0].on.yx = bvec2(true, false);
        Swap(inout res.items[1].at.xy);
        res.items[1].hits.Add(u32(calls));
    }}"""
    output = Buffer(bytes(4 + 2 * 24))
    VettedShader(source, target).dispatch({"res": output})
    assert struct.unpack("<I" + "2I3fI" * 2, output.data) == (2, 0, 1, 0, 0, 0, 0, 0, 0, 0, 7, 2, 2)


#: A type, and a value of it.
WHOLES = [
    ("bool", "true"),
    ("vec3", "vec3(1, 2, 3)"),
    ("bvec3", "bvec3(true, false, true)"),
    ("mat3x2", "mat3x2(1, 2, 3, 4, 5, 6)"),
    ("array[vec2, 2]", "array(vec2(1, 2), vec2(3, 4))"),
    ("array[Holder, 2]", "array(Holder(), Holder(on: true))"),
    ("array[mat4, 1]", "array(mat4(2))"),
    ("array[mat2x4, 2]", "array(mat2x4(1), mat2x4(2))"),
    ("mat3x4", "mat3x4(2)"),
    ("mat4", "mat4(2)"),
    ("Empty", "Empty()"),
    ("array[Empty, 2]", "array(Empty(), Empty())"),
]


@pytest.mark.parametrize("target", TEXT_TARGETS)
def test_a_buffer_may_be_of_any_type(target):
    """A uniform buffer of the words 1, 2, 3... is copied to storage, and a value is stored after it."""
    head = "struct Empty { } struct Holder { nothing: Empty, on: bool }"
    for start in range(0, len(WHOLES), 4):
        wholes, source = WHOLES[start : start + 4], head
        for i, (type, _) in enumerate(wholes):
            source += f"external {{ given{i}: uniform[{type}], copies{i}: storage[dyn_array[{type}]] }}"
        moves = "".join(f"copies{i}[0] = given{i}; copies{i}[1] = {value};" for i, (_, value) in enumerate(wholes))
        found = []
        for each in (target, "spv"):
            copies = {f"copies{i}": Buffer(bytes(128)) for i in range(4)}
            given = {f"given{i}": Buffer(np.arange(1, 17, dtype=np.float32), "uniform") for i in range(4)}
            VettedShader(f"{source} {MAIN} {{ {moves} }}", each).dispatch(copies | given)
            found.append([copy.data for copy in copies.values()])
        assert found[0] == found[1]
        assert any(found[0][0])
