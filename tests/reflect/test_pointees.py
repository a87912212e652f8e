"""What pointers point at: in the reflection, and laid out through the bindings for a running shader."""

import numpy as np

import shaderlang
from shaderlang.compiler import Driver
from shaderlang.reflect import tables
from shaderlang.reflect.model import Reflector
from tests.judges.vulkan import Address, Buffer, dispatch, trace
from tests.reflect import hosts

SOURCE = """
struct Node { id: u8, [row_major] turn: mat3x2 = mat3x2(1, 2, 3, 4, 5, 6), next: ptr[Node], wide: i64 = i64.Min + 1 }
[layout(scalar)] struct Corner { at: vec3, bone: i16 }
struct Roots
{
    first: ptr[Node, readonly],
    points: ptr[vec3, coherent],
    indices: ptr[dyn_array[u8]],
    corners: u64,
}
external { roots: push_constant[Roots], seen: storage[array[i64, 9]] }

[entry(comp), workgroup(1)]
fn Main()
{
    let second = roots.first.next;
    seen[0] = i64(second.id);
    seen[1] = i64(second.turn[2].x);
    seen[2] = i64(second.turn[1].y);
    seen[3] = second.wide;
    seen[4] = roots.first[2].wide;
    seen[5] = i64(roots.points[1].z);
    seen[6] = i64(roots.indices[0][3]);
    seen[7] = i64(ptr[Corner](roots.corners)[1].bone);
    seen[8] = i64(second.next == ptr[Node]());
}
"""


def test_each_pointee_is_listed_once_and_pointers_lead_to_it():
    data = hosts.reflect(SOURCE)
    facts = [(each["type"], each["layout"], each["alignment"], each.get("stride")) for each in data["pointees"]]
    assert facts == [
        ("Node", "std430", 16, 64),
        ("vec3[f32]", "std430", 16, 16),
        ("dyn_array[u8]", "std430", 1, None),
        ("Corner", "scalar", 4, 16),
    ]
    assert [each.get("pointer") for each in data["resources"][0]["members"]] == [
        {"access": "readonly", "pointee": 0},
        {"access": "readwrite", "coherent": True, "pointee": 1},
        {"access": "readwrite", "pointee": 2},
        None,
    ]
    assert data["pointees"][0]["members"][2]["pointer"]["pointee"] == 0
    assert "pointees" not in hosts.reflect("external { address: storage[u64] }")


def test_the_index_of_a_pointee_is_that_of_its_variant():
    source = """
        option Extra: bool = false;
        [cond(Extra)] external { extra: storage[ptr[f32]] }
        external { [binding(5)] last: storage[ptr[u32]] }
    """
    driver, reflector = Driver(), Reflector()
    for extra in ("false", "true"):
        data = reflector.data(hosts.link(source, {"Extra": extra}, driver), [], {})
        assert data["pointees"][data["resources"][-1]["pointer"]["pointee"]]["type"] == "u32"


def test_a_shader_finds_what_python_wrote_behind_its_pointers():
    module = hosts.load_python(hosts.bindings("python", SOURCE))
    nodes = module.Node_default(3)
    nodes["id"][1], nodes["turn"][1, 0, 2], nodes["wide"][2] = 200, 50, 2**53 + 1
    points, corners = np.zeros(2, module.ptr_vec3_f32_Element), module.Corner_default(2)
    points["value"][1, 2], corners["bone"][1] = 7, -300
    targets = {
        "first": Buffer(nodes, addresses={module.Node.fields["next"][1]: Address(offset=module.Node.itemsize)}),
        "points": Buffer(points),
        "indices": Buffer(np.array([0, 0, 0, 255], module.ptr_dyn_array_u8_Element)),
        "corners": Buffer(corners),
    }
    addresses = {module.Roots.fields[name][1]: Address(buffer) for name, buffer in targets.items()}
    seen = Buffer(module.seen_Buffer_default())
    code = shaderlang.compile_source(SOURCE).code
    dispatch(code, "Main", {(0, 0): seen}, push=Buffer(module.Roots_default(), addresses=addresses))
    assert np.frombuffer(seen.data, "i8").tolist() == [200, 50, 4, 1 - 2**63, 2**53 + 1, 7, 255, -300, 1]


def test_a_shader_record_is_laid_out_as_a_buffer_is():
    source = """
        struct Record { kind: u16 = 3, tint: vec3 = vec3(4, 5, 6), weights: ptr[f32] }
        external { record: shader_record[Record], seen: storage[vec3] }
        [entry(ray_gen)] fn Main() { seen = vec3(f32(record.kind), record.tint.z, record.weights[1]); }
    """
    module = hosts.load_python(hosts.bindings("python", source))
    weights, seen = Buffer(np.array([0, 9], module.ptr_f32_Element)), Buffer(bytes(12))
    record = Buffer(module.Record_default(), addresses={module.Record.fields["weights"][1]: Address(weights)})
    trace((shaderlang.compile_source(source).code, "Main", record), {(0, 0): seen})
    assert np.frombuffer(seen.data, "f4").tolist() == [3, 6, 9]


def test_the_tables_show_pointees():
    node, points = tables.draw(hosts.reflect(SOURCE)).split("\n\n")[2:4]
    assert node.startswith("ptr[Node], aligned to 16, std430, 64 bytes (23 of padding)\n")
    assert "row stride 16 (4 of padding)" in node
    assert points.startswith("ptr[vec3[f32]], aligned to 16, stride 16, std430, 12 bytes\n")
