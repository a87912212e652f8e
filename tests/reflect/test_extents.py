"""Sizes that come from specialisation constants, as a host learns of them and sets them."""

import numpy as np
import pytest

import shaderlang
from tests.judges.vulkan import Buffer, dispatch
from tests.reflect import hosts

OPTIONS = """
[constant_id(3)] option Width: i32 = 4;
[constant_id(5)] option Rows: u32 = 2;
[constant_id(6)] option Wide: bool = false;
"""
SOURCE = f"""{OPTIONS}
[constant_id(7)] option Step: u8 = 1;
[constant_id(8)] option Seed: u64 = u64.Max;
struct Grid {{ count: u32, cells: array[vec3[u64], u32(Width) * Rows] }}
external {{ grid: storage[Grid], row: storage[array[f32, Width]] }}

[entry(comp), workgroup(Width, Rows + 1)]
fn Main([builtin(local_invocation_index)] lane: u32)
{{
    grid.count = grid.cells.Size();
    if (lane < grid.cells.Size()) grid.cells[lane].z = Seed + u64(lane) * u64(Step);
}}
"""


def test_a_host_sizes_its_buffer_and_sets_constants_of_each_width():
    data, module = hosts.reflect(SOURCE), hosts.load_python(hosts.bindings("python", SOURCE))
    assert data["entry_points"][0]["specialized_workgroup"] == [
        {"expression": "Width", "options": ["Width"], "constant_id": 3},
        {"expression": "Rows + 1u", "options": ["Rows"]},
        None,
    ]
    assert data["options"][-1]["default"] == str(2**64 - 1)
    constants = {name: value for name, value in vars(module).items() if "WORKGROUP" in name or "LENGTH" in name}
    assert constants == {
        "MAIN_WORKGROUP_X_DEFAULT": 4,
        "MAIN_WORKGROUP_X_CONSTANT_ID": 3,
        "MAIN_WORKGROUP_Y_DEFAULT": 3,
        "MAIN_WORKGROUP_Z": 1,
        "GRID_CELLS_LENGTH_DEFAULT": 8,
        "ROW_LENGTH_DEFAULT": 4,
        "ROW_LENGTH_CONSTANT_ID": 3,
    }

    assert module.Grid.names == ("count",) and module.Grid.itemsize == module.GRID_CELLS_OFFSET
    grid = Buffer(module.Grid_default().tobytes() + np.zeros(10, module.Grid_cells_Element).tobytes())
    values = {
        module.MAIN_WORKGROUP_X_CONSTANT_ID: np.int32(5),
        module.STEP_CONSTANT_ID: np.uint8(200),
        module.SEED_CONSTANT_ID: np.uint64(2**63),
    }
    dispatch(shaderlang.compile_source(SOURCE).code, "Main", {(0, 0): grid}, specialization=values)
    assert np.frombuffer(grid.data, module.Grid, 1)["count"] == 10
    cells = np.frombuffer(grid.data, module.Grid_cells_Element, offset=module.GRID_CELLS_OFFSET)
    assert cells["value"][:, 2].tolist() == [2**63 + 200 * lane for lane in range(10)]


def test_options_that_are_set_leave_plain_sizes():
    data = hosts.reflect(SOURCE, Width="2", Rows="3")
    assert data["entry_points"][0]["workgroup"] == [2, 4, 1] and "specialized" not in repr(data)


@pytest.mark.parametrize(
    "length",
    [
        "Doubled - (Width - -3) % 2",
        "max(Rows << 2, ~Rows & 31) / (Rows | 1)",
        "(Wide && !(Rows > 2) ? 3 : -Width + 20) * 2",
        "u32(Wide || Width != 1) + Rows",
    ],
)
def test_an_expression_gives_the_length_that_its_source_does(length):
    def array(length, **options):
        source = f"{OPTIONS} const Doubled = Width * 2;  external {{ a: storage[array[f32, {length}]] }}"
        return hosts.reflect(source, **options)["resources"][0]

    expression = array(length)["specialized_length"]["expression"]
    assert "Doubled" not in expression
    for options in [{"Width": "7", "Rows": "1", "Wide": "true"}, {"Width": "1", "Rows": "5", "Wide": "false"}]:
        assert array(expression, **options)["array_lengths"] == array(length, **options)["array_lengths"]
